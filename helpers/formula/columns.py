"""A data frame's column as a formula sees it: floats, or a factor."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.errors import DataError, listed
from helpers.formula.dates import is_date_or_time
from helpers.formula.numbers import format_together

Array = NDArray[Any]
LOGICAL = ("FALSE", "TRUE")
NUMBER_IN_TEXT = re.compile(r"\s*([$€£¥]?)\s*[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\s*([^\d]*)")

UNUSABLE = (
    "which a model cannot use. Turn it into numbers. For dates, count the days: "
    "(dates - dates.min()).dt.days. For times of day, count the hours: dates.dt.hour + dates.dt.minute / 60."
)


@dataclass(frozen=True)
class Factor:
    """Categories. `codes` holds each row's position in `levels`, or -1 where it is missing."""

    codes: Array
    levels: tuple[str, ...]
    ordered: bool = False
    logical: bool = False
    from_text: bool = False

    def on_rows(self, codes: Array) -> Factor:
        return Factor(codes, self.levels, self.ordered, self.logical, self.from_text)

    def recoded(self, levels: tuple[str, ...]) -> Factor:
        """The same rows under other levels. A row whose level is not among them becomes missing."""
        if levels == self.levels and len(set(levels)) == len(levels):
            return Factor(self.codes, levels, self.ordered, self.logical)
        place = {level: i for i, level in enumerate(levels)}
        moves = np.array([place.get(level, -1) for level in self.levels] + [-1])
        return Factor(moves[self.codes], levels, self.ordered, self.logical)

    def present(self) -> tuple[str, ...]:
        """The levels that have rows."""
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        return tuple(compress(self.levels, counts.tolist()))

    def require_among(self, known: tuple[str, ...], name: str = "it") -> None:
        if self.levels == known:
            return
        if unseen := [level for level in self.present() if level not in known]:
            raise DataError(
                f"{name} has the level {listed(map(repr, unseen))}, which was not in the training rows, so "
                f"the model has no coefficient for it. The levels it knows are {listed(known, 10)}."
            )


def logical(truth: Array, missing: Array | bool = False) -> Factor:
    return Factor(np.where(missing, -1, truth).astype(int), LOGICAL, logical=True)


def label(value: Any) -> str:
    """A level's name. Whole numbers have no decimals, so that 4 and 4.0 are one level."""
    if isinstance(value, (bool, np.bool_)):
        return LOGICAL[bool(value)]
    if not isinstance(value, (float, np.floating)):
        return str(value)
    return f"{value:.15g}" if abs(float(value)) >= 0.001 else format_together([float(value)], 15)[0]


def factor_of(values: Any) -> Factor:
    """A factor with its levels in R's order: numbers by size, text as in a dictionary."""
    codes, distinct = pd.factorize(values)
    distinct = distinct.tolist()
    numeric = not any(isinstance(value, str) for value in distinct)
    levels = dict.fromkeys(map(label, sorted(distinct, key=None if numeric else _dictionary_order)))
    return Factor(codes, tuple(map(label, distinct))).recoded(tuple(levels))


def _dictionary_order(value: Any) -> tuple[list[tuple[int, str]], str]:
    """Signs, then digits, then letters. Accents and case only break ties, as in an English locale."""
    text = unicodedata.normalize("NFD", label(value))
    bare = [c for c in text.casefold() if not unicodedata.combining(c)]
    return [(c.isalnum() + c.isalpha(), c) for c in bare], text.swapcase()


def floats_of(column: pd.Series) -> Array:
    """With NaN for any kind of missing value. Only pandas' own types need the slow search for them."""
    if isinstance(values := column.values, np.ndarray) and values.dtype.kind in "fiub":
        return values.astype(float, copy=False)
    return column.to_numpy(float, na_value=np.nan)


def read_column(column: pd.Series) -> Array | Factor:
    """Numbers become floats, so that no power overflows. Text, booleans and categories become factors."""
    values = column.values
    if isinstance(values, pd.Categorical):
        return Factor(
            values.codes.astype(int), tuple(map(label, values.categories.tolist())), bool(values.ordered)
        )
    if values.dtype.kind in "fiu":
        return values.astype(float, copy=False) if isinstance(values, np.ndarray) else floats_of(column)
    kind = pd.api.types.infer_dtype(column)
    if kind == "boolean":
        return logical(column.to_numpy(bool, na_value=False), column.isna().to_numpy())
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
        return pd.to_numeric(column).to_numpy(float, na_value=np.nan)
    if kind not in ("string", "mixed", "mixed-integer"):
        raise DataError(f"Column {column.name!r} holds {kind} values, {UNUSABLE}")
    text = factor_of(column)
    return Factor(text.codes, text.levels, from_text=True)


def refuse_dates_as_text(name: str, text: Factor) -> None:
    """Dates read as text would quietly get one coefficient for each day."""
    dates = [level for level in text.levels if is_date_or_time(level)]
    if not dates:
        return
    # Stray values may be many spellings in few rows, or one spelling in many rows.
    rows = np.count_nonzero(text.recoded(tuple(dates)).codes >= 0)
    if 2 * len(dates) > len(text.levels) or 2 * rows > len(text.codes):
        raise DataError(
            f"Column {name!r} holds dates or times stored as text, such as {dates[0]!r}, {UNUSABLE} "
            "Get the dates with pd.to_datetime, adding dayfirst=True if the day comes first, and "
            f"errors='coerce' for stray values. If these really are categories, write factor({name})."
        )


def refuse_numbers_as_text(name: str, text: Factor) -> None:
    """Numbers read as text would quietly get one coefficient for each distinct value."""
    matches = [m for level in text.levels if (m := NUMBER_IN_TEXT.fullmatch(level))]
    units = Counter((m[1], m[2].strip()) for m in matches)
    if 2 * max(units.values(), default=0) <= len(text.levels):
        return
    few = len(text.levels) <= min(12, len(text.codes) / 2)
    if few and all(m[0].rstrip("+").isdigit() for m in matches):
        return  # codes such as "1", "2", "3"
    odd = [level for level in text.levels if not re.fullmatch(r"[-+]?[\d.]+", level)] or text.levels
    raise DataError(
        f"Column {name!r} holds numbers stored as text, such as {listed(map(repr, odd), 3)}. Remove any "
        "units and convert it with pd.to_numeric; for decimal commas, read the file with decimal=','. "
        f"If these really are categories, write factor({name})."
    )
