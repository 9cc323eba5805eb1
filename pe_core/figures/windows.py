"""Which positions a picture shows."""

LAST_POSITION = 10**9  # float64 still gives six decimals here


def window(pos: int, n_pos: int) -> range:
    """Return `n_pos` positions that include `pos`. They move a whole page at a time.

    >>> window(20, 128), window(1000, 128)
    (range(0, 128), range(896, 1024))
    """
    first = min(pos - pos % n_pos, LAST_POSITION + 1 - n_pos)
    return range(first, first + n_pos)
