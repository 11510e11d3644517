"""Tell a record that was met before, as where two exports overlap."""

from ..tables.rows import Row

# Shorter texts recur by chance.
MIN_CHARS = 100


class Copies:
    """Knows a copy by its DOI, or by its text without spacing, case and punctuation."""

    def __init__(self, keep: bool = False) -> None:
        self.keep = keep
        self.found = 0
        self._seen: set[str] = set()

    def leaves_out(self, about: Row, is_repeat: bool = False) -> bool:
        """`is_repeat` says that the record's whole file is one that came before."""
        keys = set() if about.get("role") else set(filter(None, _keys(about)))
        is_copy = is_repeat or not keys.isdisjoint(self._seen)
        self._seen |= keys
        self.found += is_copy
        return is_copy and not self.keep


def _keys(about: Row) -> tuple[str | None, str | None]:
    is_long = len(about["record_text"] or "") >= MIN_CHARS
    return about["record_doi"], about["text_digest"] if is_long else None
