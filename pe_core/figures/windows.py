"""Which positions a picture shows."""

from pe_core.figures.cells import MAX_SIDE

LAST_POSITION = 10**9  # float64 still gives six decimals here


def window(pos: int, n_pos: int, *, also: int | None = None) -> range:
    """Return `n_pos` positions that include `pos`. They move a whole page at a time.

    To include `also`, the window grows in halves of a page while every row can still be drawn.

    >>> window(20, 128), window(1000, 128), window(20, 128, also=-5)
    (range(0, 128), range(896, 1024), range(-64, 128))
    """
    first = min(pos - pos % n_pos, LAST_POSITION + 1 - n_pos)
    page = range(first, first + n_pos)
    if also is None:
        return page
    half = n_pos // 2
    nearest = also - also % half
    grown = range(min(page.start, nearest), max(page.stop, nearest + half))
    return grown if len(grown) <= MAX_SIDE else page
