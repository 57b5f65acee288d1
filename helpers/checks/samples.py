"""Each student's own rows of a data set."""

import hashlib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from helpers.checks.quantity import Mistake, Quantity
from helpers.errors import DataError
from helpers.validation.sampling import Sampler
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
        sampler, units = Sampler(seed), units_of(self.source, self.group, None)
        count = units.max() + 1
        if size > count:
            raise DataError(f"A sample of {size} is asked for, but the data has only {count} rows or groups.")
        rows = self.source.take(partition(units, sampler.sample(count, size))[0])
        if self.time:
            rows = rows.sort_values(self.time, kind="stable")
        if self.fraction is None:
            return {"train": rows, "all": rows}
        train, test = split_positions(units_of(rows, self.group, self.time), self.fraction, None)
        return {"train": rows.take(train), "test": rows.take(test), "all": rows}

    @cached_property
    def parts(self) -> Quantity:
        def redraw(seed: int) -> Parts:
            # Another size too, so that a function with the number of rows written into it is caught.
            return self.draw(seed_for(self.seed, seed), self.size - (1 + seed % 3) * max(1, self.size // 20))

        return Quantity(lambda: self.draw(self.seed, self.size), redraw=redraw)

    @cached_property
    def rows(self) -> dict[str, Quantity]:
        def pick(part: str) -> Callable[[Parts], pd.DataFrame]:
            return lambda parts: parts[part]

        rows = {part: Quantity(pick(part), (self.parts,)) for part in self.parts.value}
        if self.fraction is not None:
            rows["train"] = Quantity(
                pick("train"), (self.parts,), wrong_training_rows(lambda parts, part: parts[part])
            )
        return rows


def wrong_training_rows(using: Callable[..., object]) -> tuple[Mistake, ...]:
    """`using(*inputs, part)` is the value when `part` takes the place of the training rows."""
    return (
        Mistake(
            "trained on all the rows",
            "This comes from all the rows, test rows included. Only the training rows may shape the model, "
            "or the test is no longer of rows that it has not seen.",
            lambda *inputs: using(*inputs, "all"),
            "02_validation",
        ),
        Mistake(
            "trained on the test rows",
            "This comes from the test rows, where the training rows were needed. A model learns from the "
            "training rows, and is only scored on the test rows.",
            lambda *inputs: using(*inputs, "test"),
            "02_validation",
        ),
    )
