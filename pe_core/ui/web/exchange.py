"""A page that is woken answers its last request again, with news. No Streamlit."""

from dataclasses import dataclass, field, replace
from typing import Any

from pe_core.ui.page import Request
from pe_core.ui.web.replies import Reply

_DEEDS = "amend", "remember", "go", "save"


@dataclass
class Exchange:
    """One request, and the replies that it has had."""

    id: object
    request: Request  # as the browser would make it now
    opened: float | None = None
    is_over: bool = False  # once there is a newer request
    n_replies: int = 0
    deeds: list[dict[str, Any]] = field(default_factory=list)
    download: bytes = b""

    def note(self, reply: Reply) -> dict[str, Any]:
        """Return the reply's orders, with those of earlier replies.

        Streamlit skips a reply that another follows closely. The browser obeys each number once.
        """
        self.n_replies += 1
        orders: dict[str, Any] = reply.orders | {"nth": self.n_replies}
        earlier = list(self.deeds)
        if any(orders[name] for name in _DEEDS):
            self.deeds.append({name: orders[name] for name in (*_DEEDS, "replaces", "nth")})
        if reply.sleep:
            self.download = reply.download or self.download
        query = {**self.request.query, **orders["amend"]}
        kept = {name: text for name, (text, _) in orders["remember"].items()}
        self.request = replace(
            self.request,
            query={name: text for name, text in query.items() if text},
            fields={**self.request.fields, **kept},
            presses={},
        )
        return orders | {"earlier": earlier}
