"""Every error that Held Out raises on purpose. Each message names the cause and what to do."""

from collections.abc import Iterable
from difflib import get_close_matches


class HeldOutError(ValueError):
    """Bad input of any kind."""


class FormulaError(HeldOutError):
    """A formula that cannot be read, or that names something unknown."""


class DataError(HeldOutError):
    """Data that cannot be used as asked."""


class CourseError(HeldOutError):
    """A course folder, download or gradebook that cannot be used as asked."""


def suggest(wanted: str, known: Iterable[object]) -> str:
    """A sentence offering the nearest known name, or else the known names."""
    names = {str(name).casefold(): str(name) for name in known}
    if close := get_close_matches(wanted.casefold(), names, n=1):
        return f"Did you mean {names[close[0]]!r}?"
    return f"The choices are: {listed(names.values(), 20)}."


def listed(items: Iterable[object], most: int = 5) -> str:
    """The first few items, for a message."""
    texts = [str(item) for item in items]
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more
