"""A quantity: how to compute it from other quantities, and how people get it wrong.

Quantities form a graph: rows -> fit -> coefficients -> predictions -> errors -> MAE. Putting a wrong value
into one node and computing onward gives what that mistake does to every later answer.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Given = Mapping["Quantity", Any]


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str  # completes "14 students ..."
    message: str  # to the student; it never holds the reference value
    formula: Callable[..., Any]  # of the same inputs as the quantity
    lesson: str = ""  # where it is taught, if not where the quantity is
    is_rounding: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Quantity:
    """`formula` takes the values of `inputs`, and gives a number, a Series, a DataFrame, a label or a set."""

    formula: Callable[..., Any]
    inputs: tuple["Quantity", ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    lesson: str = ""
    part_of: tuple["Quantity", Any] | None = None  # the Series that this is one entry of, and its label
    redraw: Callable[[int], Any] | None = None  # for data: other data of the same kind, from a seed
    same_as: "Quantity | None" = None  # set when this only adds a diagnosis to another
    _wrong: dict[Mistake, Any] = field(default_factory=dict, init=False)

    @cached_property
    def value(self) -> Any:
        """The reference value."""
        return self.formula(*(each.value for each in self.inputs))

    @cached_property
    def sources(self) -> tuple["Quantity", ...]:
        """This quantity and all that it is computed from, nearest first."""
        found = [self]
        for each in found:
            found += [source for source in dict.fromkeys(each.inputs) if source not in found]
        return tuple(found)

    def depends_on(self, other: "Quantity") -> bool:
        return other in self.sources or (other.part_of is not None and other.part_of[0] in self.sources)

    def given(self, given: Given) -> Any:
        """The value if some quantities took other values."""
        return self._compute(given, dict(given))

    def values(self, given: Given) -> dict["Quantity", Any]:
        """The same for this quantity and for each one that it then needs."""
        known, needed = dict(given), [self]
        for each in needed:
            known[each] = each._compute(given, known)
            needed += [source for source in each.inputs if source not in needed and each not in given]
        return known

    def mistaken(self, mistake: Mistake, given: Given) -> Any:
        """The value that one of its own mistakes gives, from the inputs in `given` or else the true ones."""
        if given:
            return mistake.formula(*(given[each] for each in self.inputs))
        if mistake not in self._wrong:
            self._wrong[mistake] = mistake.formula(*(each.value for each in self.inputs))
        return self._wrong[mistake]

    def _compute(self, given: Given, known: dict["Quantity", Any]) -> Any:
        if self not in known:
            if not any(map(self.depends_on, given)):
                return self.value
            known[self] = self.formula(*(each._compute(given, known) for each in self.inputs))
            for part, value in given.items():
                if part.part_of and part.part_of[0] is self:
                    known[self] = known[self].copy()
                    known[self][part.part_of[1]] = value
        return known[self]

    def or_mistake(self, name: str, message: str, instead: Any) -> "Quantity":
        """The same quantity, with one more diagnosis. `instead` is a quantity, or a function of the value."""
        wrong = (lambda _: instead.value) if isinstance(instead, Quantity) else instead
        return Quantity(
            lambda value: value,
            (self,),
            (Mistake(name, message, wrong),),
            self.lesson,
            same_as=self.same_as or self,
        )

    def _combine(self, operation: Callable[[Any, Any], Any], other: Any) -> "Quantity":
        return Quantity(operation, (self, constant(other)), lesson=self.lesson)

    def __add__(self, other: Any) -> "Quantity":
        return self._combine(operator.add, other)

    def __sub__(self, other: Any) -> "Quantity":
        return self._combine(operator.sub, other)

    def __mul__(self, other: Any) -> "Quantity":
        return self._combine(operator.mul, other)

    def __truediv__(self, other: Any) -> "Quantity":
        return self._combine(operator.truediv, other)

    def __getitem__(self, key: Any) -> "Quantity":
        return self._combine(operator.getitem, key)

    __iter__ = None  # or Python would iterate through __getitem__ for ever


def as_shown(shown: Quantity) -> Quantity:
    """A value that is read from a printout or a plot, so that no slip in computing it explains an answer."""
    data = tuple(source for source in shown.sources if source.redraw)
    return Quantity(lambda *values: shown.given(dict(zip(data, values, strict=True))), data)


def constant(value: Any) -> Quantity:
    return value if isinstance(value, Quantity) else Quantity(lambda: value)
