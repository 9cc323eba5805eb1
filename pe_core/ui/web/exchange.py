"""One request and its replies. A page that is woken answers it again, with news. No Streamlit."""

from dataclasses import dataclass, field, replace

from pe_core.ui.page import Orders, Request
from pe_core.ui.web import protocol


@dataclass
class Exchange:
    id: str | None
    request: Request  # as the browser would make it now
    orders: list[protocol.Orders] = field(default_factory=list)  # the browser obeys each once
    download: bytes = b""
    is_over: bool = False  # once there is a newer request

    def note(self, orders: Orders) -> None:
        """Add a reply's orders to those of earlier replies."""
        filename, self.download = orders.download or ("", self.download)
        self.request = replace(self.request, presses={})
        if orders != Orders():
            self.add(
                protocol.Orders(
                    amended=orders.amended,
                    remembered=orders.remembered,
                    destination=orders.destination,
                    replaces=orders.replaces,
                    filename=filename,
                )
            )

    def add(self, orders: protocol.Orders) -> None:
        """Send these orders with every reply, and go on as if the browser had obeyed them."""
        self.orders.append(orders)
        query = {**self.request.query, **orders["amended"]}
        kept = {name: text for name, (text, _) in orders["remembered"].items()}
        self.request = replace(
            self.request,
            query={name: text for name, text in query.items() if text},
            fields={**self.request.fields, **kept},
            presses={},
        )
