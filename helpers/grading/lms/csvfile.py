"""Writing CSV files that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from helpers.errors import CourseError
from helpers.files import write_whole

Cell = str | float | None

_HARMLESS = re.compile(r"[-+]?[0-9.,]*%?")  # a signed number, or the dash that stands for "none"


def as_text(cell: Cell) -> str:
    """Spell a cell so that a spreadsheet shows it and never runs it as a formula."""
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{cell:.10g}" if isinstance(cell, float) else str(cell)
    start = cell.strip()
    runs = start.startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(start)
    return f"'{cell}" if runs else cell


def write_verbatim(path: Path, rows: Iterable[Sequence[str]], *, bom: bool, quote_all: bool = False) -> None:
    """Write the cells as they are. The file is replaced whole or not at all."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    try:
        write_whole(path, text.getvalue().encode("utf-8-sig" if bom else "utf-8", errors="replace"))
    except OSError as error:
        raise CourseError(
            f"Cannot write {path}: {error.strerror}. Close it if a spreadsheet has it open, "
            "or choose another file."
        ) from error


def write_csv(path: Path, rows: Iterable[Sequence[Cell]], *, bom: bool = False) -> None:
    """Write UTF-8 rows atomically, with None as an empty cell and formulas turned into text.

    Excel needs `bom` to show accents; Python's `csv` then needs the encoding `utf-8-sig`.
    """
    write_verbatim(path, ([as_text(cell) for cell in row] for row in rows), bom=bom)
