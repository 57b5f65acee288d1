"""Each student's own rows of a data set."""

import hashlib
import pickle
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from helpers.checks.graph.quantity import Mistake, Quantity
from helpers.datasets import load
from helpers.errors import DataError
from helpers.validation.sampling import sample
from helpers.validation.splits import partition, split_positions, units_of

Parts = dict[str, pd.DataFrame]  # "train", "test" and "all"


def normal_id(student_id: object) -> str:
    """An id without its case and outer spaces."""
    blank = student_id is None or student_id is ...
    return "" if blank else unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


def seed_for(*words: object) -> int:
    return int.from_bytes(hashlib.sha256("\n".join(map(str, words)).encode()).digest()[:4])


@dataclass(frozen=True, eq=False)
class Sample:
    """`size` rows of `source`, or that many groups. Without `fraction`, all are training rows."""

    source: pd.DataFrame
    seed: int
    size: int
    fraction: float | None
    group: str | None
    time: str | None

    def draw(self, seed: int, size: int) -> Parts:
        units = units_of(self.source, self.group, None)
        count = units.max() + 1
        if size > count:
            raise DataError(f"A sample of {size} is asked for, but the data has only {count} rows or groups.")
        rows = self.source.take(partition(units, sample(seed, count, size))[0])
        if self.time:
            rows = rows.sort_values(self.time, kind="stable")
        if self.fraction is None:
            return {"train": rows, "all": rows}
        train, test = split_positions(
            units_of(rows, self.group, self.time), self.fraction, seed, in_order=True
        )
        return {"train": rows.take(train), "test": rows.take(test), "all": rows}

    @cached_property
    def population(self) -> bytes:
        """The same for two samples only if they differ in nothing but their seeds."""
        facts = (self.source, self.size, self.fraction, self.group, self.time)
        return hashlib.sha256(pickle.dumps(facts)).digest()

    @cached_property
    def has_gaps(self) -> bool:
        return bool(self.source.isna().to_numpy().any())

    @cached_property
    def numeric_columns(self) -> list[str]:
        return [name for name, dtype in self.source.dtypes.items() if dtype.kind in "fiu"]

    def at_turn(self, turn: int) -> Sample:
        """The first draw, or the one that takes its place when that many have been set aside."""
        return replace(self, seed=seed_for(self.seed, "turn", turn)) if turn else self

    @cached_property
    def parts(self) -> Quantity:
        def redraw(seed: int) -> Parts:
            # The same for every student, so that one function gets one mark. It is of another size, so
            # that a function with the number of rows written into it is caught.
            return self.draw(
                seed_for("other rows", seed), self.size - (1 + seed % 3) * max(1, self.size // 20)
            )

        return Quantity(lambda: self.draw(self.seed, self.size), redraw=redraw)

    @cached_property
    def rows(self) -> dict[str, Quantity]:
        def pick(part: str) -> Callable[[Parts], pd.DataFrame]:
            return lambda parts: parts[part]

        wrong = {
            "train": wrong_training_rows(lambda parts, part: parts[part]),
            "test": WRONG_TEST_ROWS,
        }
        parts = ("train", "all") if self.fraction is None else ("train", "test", "all")
        mistakes = {} if self.fraction is None else wrong
        return {part: Quantity(pick(part), (self.parts,), mistakes.get(part, ())) for part in parts}


class Drawer:
    """The part of `check` that hands out the data."""

    def __init__(self, assignment: str, student_id: str) -> None:
        self._assignment, self._id = assignment, student_id

    def draw(
        self,
        data: str | pd.DataFrame,
        size: int,
        *,
        train: float | None = None,
        columns: Sequence[str] | None = None,
        complete: bool = True,
        group: str | None = None,
        time: str | None = None,
        name: str | None = None,
        apart: Any = None,
    ) -> Any:
        """The student's own `size` rows, or groups, of a data set. With `train`, a share, they come split.

        Rows with a missing value in `columns` are never drawn, unless `complete` is False. `apart` names
        mistakes that must not give the right answer on the rows: see docs/writing-questions.md.
        """
        name = name or (data if isinstance(data, str) else "data")
        wanted = None if columns is None else tuple(columns)
        source = (
            _shipped(data, wanted, complete)
            if isinstance(data, str)
            else _source(data.copy(), wanted, complete)
        )
        seed = seed_for(self._assignment, name, self._id)
        first = Sample(source, seed, size, train, group, time)
        parts = self._choose(name, first, apart).parts.value
        return parts["all"].copy() if train is None else (parts["train"].copy(), parts["test"].copy())

    def _choose(self, name: str, first: Sample, apart: Any) -> Sample:
        return first


def _source(data: pd.DataFrame, columns: tuple[str, ...] | None, complete: bool) -> pd.DataFrame:
    data = data if columns is None else data[list(columns)]
    return data.dropna() if complete else data


@lru_cache(maxsize=16)
def _shipped(name: str, columns: tuple[str, ...] | None, complete: bool) -> pd.DataFrame:
    return _source(load(name), columns, complete)


WRONG_TEST_ROWS = (
    Mistake(
        "scored the training rows for the test rows",
        "This is worked out on the training rows, which the model has seen. The question is about the test "
        "rows.",
        lambda parts: parts["train"],
        "test_rows",
    ),
    Mistake(
        "scored all the rows for the test rows",
        "This is worked out on all the rows, training rows included. The question is about the test rows "
        "alone.",
        lambda parts: parts["all"],
        "test_rows",
    ),
)


def wrong_training_rows(using: Callable[..., object]) -> tuple[Mistake, ...]:
    """`using(*inputs, part)` is the value when `part` takes the place of the training rows."""
    return (
        Mistake(
            "trained on all the rows",
            "This comes from all the rows, test rows included. Only the training rows may shape the model, "
            "or the test is no longer of rows that it has not seen.",
            lambda *inputs: using(*inputs, "all"),
            "training_rows",
        ),
        Mistake(
            "trained on the test rows",
            "This comes from the test rows, where the training rows were needed. A model learns from the "
            "training rows, and is only scored on the test rows.",
            lambda *inputs: using(*inputs, "test"),
            "training_rows",
        ),
    )
