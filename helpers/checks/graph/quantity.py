"""A quantity: how to compute it from other quantities, and how people get it wrong.

Quantities form a graph: rows -> fit -> coefficients -> predictions -> errors -> MAE. Putting a wrong value
into one node and computing onward gives what that mistake does to every later answer.
"""

import operator
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Given = Mapping["Quantity", Any]


class Inapplicable(Exception):
    """Raised by a mistake that cannot be made with this model. Any other error in one is a bug."""


@dataclass(frozen=True, eq=False)
class Mistake:
    name: str  # completes "14 students ..."
    message: str  # to the student; it never holds the reference value
    formula: Callable[..., Any]  # of the quantity's inputs. It may return another quantity, for its value
    topic: str = ""  # where it is taught, if not where the quantity is
    is_rounding: bool = False
    is_option: bool = False  # it can be made inside a library, by what the student asks it for
    clue: str = ""  # a pattern that `Attempt.steps` matches, for when the value alone proves nothing
    is_approximate: bool = False  # a solver stops short of this value, so with the clue, three digits match


def either(name: str, message: str, *formulas: Callable[..., Any], clue: str = "") -> list[Mistake]:
    """One mistake that can be made in several ways."""
    return [Mistake(name, message, formula, clue=clue) for formula in formulas]


@dataclass(frozen=True, eq=False, repr=False)
class Quantity:
    """`formula` takes the values of `inputs`, and gives a number, a Series, a DataFrame, a label or a set."""

    formula: Callable[..., Any]
    inputs: tuple[Quantity, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    topic: str = ""
    part_of: tuple[Quantity, Any] | None = None  # the Series that this is one entry of, and its label
    redraw: Callable[[int], Any] | None = None  # for data: other data of the same kind, from a seed
    same_as: Quantity | None = None  # set when this only adds a diagnosis to another
    is_coarse: bool = False  # a label, a count or a share: it has so few values that a guess may hit one
    noun: str = ""  # how a verdict speaks of it as a step, such as "the slope"
    stated: Mapping[str, Any] = field(default_factory=dict)  # what the question says: a formula, a level
    mistaken: dict[Mistake, Any] = field(default_factory=dict, init=False)  # on the student's own rows

    @cached_property
    def value(self) -> Any:
        """The reference value."""
        return self.formula(*(each.value for each in self.inputs))

    @cached_property
    def sources(self) -> frozenset[Quantity]:
        """This quantity and all that it is computed from."""
        return frozenset([self]).union(*(each.sources for each in self.inputs))

    def steps(self, known: Container[Quantity] = ()) -> list[Quantity]:
        """What has to be worked out to get from the `known` quantities to this one, nearest first."""
        found, level = [], [self]
        while level:
            found += level
            inputs = dict.fromkeys(source for each in level for source in each.inputs)
            level = [source for source in inputs if source not in found and source not in known]
        return found

    def depends_on(self, other: Quantity) -> bool:
        return other in self.sources or (other.part_of is not None and other.part_of[0] in self.sources)

    def then(self, function: Callable[..., Any], *others: Any) -> Quantity:
        """A function of this quantity, and of `others`, which may be quantities too."""
        inputs = (self, *map(constant, others))
        is_coarse = all(each.is_coarse for each in inputs if each.inputs)
        return Quantity(function, inputs, topic=self.topic, is_coarse=is_coarse)

    def or_mistake(self, name: str, message: str, instead: Any) -> Quantity:
        """The same quantity, with one more diagnosis.

        `instead` is the wrong value: a quantity, a function of the right value, or a constant.
        """
        mistake = Mistake(name, message, instead if callable(instead) else lambda _: instead)
        original = self.same_as or self
        return Quantity(
            lambda value: value, (self,), (mistake,), self.topic, same_as=original, is_coarse=self.is_coarse
        )

    def __add__(self, other: Any) -> Quantity:
        return self.then(operator.add, other)

    def __sub__(self, other: Any) -> Quantity:
        return self.then(operator.sub, other)

    def __mul__(self, other: Any) -> Quantity:
        return self.then(operator.mul, other)

    def __truediv__(self, other: Any) -> Quantity:
        return self.then(operator.truediv, other)

    def __pow__(self, other: Any) -> Quantity:
        return self.then(operator.pow, other)

    def __rsub__(self, other: Any) -> Quantity:
        return self.then(lambda own, first: first - own, other)

    def __rtruediv__(self, other: Any) -> Quantity:
        return self.then(lambda own, first: first / own, other)

    def __rpow__(self, other: Any) -> Quantity:
        return self.then(lambda own, first: first**own, other)

    def __neg__(self) -> Quantity:
        return self.then(operator.neg)

    def __abs__(self) -> Quantity:
        return self.then(abs)

    def __getitem__(self, key: Any) -> Quantity:
        return self.then(operator.getitem, key)

    __radd__, __rmul__ = __add__, __mul__
    __iter__ = None  # or Python would iterate through __getitem__ for ever
    __array_ufunc__ = None  # so that a NumPy number on the left hands over to the methods above


class World:
    """Every quantity's value, supposing that some took the `given` values. `World()` holds the true ones."""

    def __init__(
        self, given: Given | None = None, base: World | None = None, known: Given | None = None
    ) -> None:
        """`known` has values that follow from the given ones, and have been worked out already."""
        self._changed, self._base = given or {}, base
        self.given: Given = {**(base.given if base else {}), **self._changed}
        self._known = {**self.given, **(known or {})}

    def __getitem__(self, quantity: Quantity) -> Any:
        if quantity not in self._known:
            if not any(map(quantity.depends_on, self._changed)):
                return self._base[quantity] if self._base else quantity.value
            value = quantity.formula(*(self[each] for each in quantity.inputs))
            for part, entry in self.given.items():
                if part.part_of and part.part_of[0] is quantity:
                    value = value.copy()
                    value[part.part_of[1]] = entry
            self._known[quantity] = value
        return self._known[quantity]

    def but(self, given: Given) -> World:
        return World(given, self)

    def mistaken(self, quantity: Quantity, mistake: Mistake) -> Any:
        """The value that one of its own mistakes gives a quantity."""
        # A refit is shared by all the questions that reach it on the student's own rows.
        made = {} if any(map(quantity.depends_on, self.given)) else quantity.mistaken
        if mistake not in made:
            made[mistake] = mistake.formula(*(self[each] for each in quantity.inputs))
        return self[made[mistake]] if isinstance(made[mistake], Quantity) else made[mistake]


def as_shown(shown: Quantity) -> Quantity:
    """A value that is read from a printout or a plot, so that no slip in computing it explains an answer."""
    data = [source for source in shown.sources if source.redraw]

    def value(*values: Any) -> Any:
        return World({q: v for q, v in zip(data, values, strict=True) if v is not q.value})[shown]

    return Quantity(value, tuple(data))


def constant(value: Any) -> Quantity:
    return value if isinstance(value, Quantity) else Quantity(lambda: value)
