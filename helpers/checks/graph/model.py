"""The model that a question states, and how a function of it becomes a quantity."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, wraps
from inspect import signature
from typing import Any, Concatenate, ParamSpec

import pandas as pd

from helpers.checks.graph.quantity import Quantity
from helpers.checks.graph.samples import Sample
from helpers.errors import DataError, suggest
from helpers.formula.syntax import Call, Name, parse
from helpers.ols import AnyFit, lm

P = ParamSpec("P")
Recipe = Callable[Concatenate["Model", P], Quantity]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A formula on a sample, to be fitted by `using` with `options`."""

    formula: str
    sample: Sample
    using: Callable[..., AnyFit] = lm
    options: dict[str, Any] = field(default_factory=dict)
    made: dict[object, Quantity] = field(default_factory=dict)

    @property
    def is_plain(self) -> bool:
        """Whether it is ordinary least squares, which the textbook's formulas are for."""
        return self.using is lm and not self.options

    def fitted(self, rows: pd.DataFrame, formula: str | None = None) -> AnyFit:
        return self.using(formula or self.formula, rows, **self.options)

    def to_refit(self, rows: pd.DataFrame) -> str | AnyFit:
        """The model as `cross_validate` takes it."""
        return self.formula if self.is_plain else self.fitted(rows)

    @property
    def response(self) -> str:
        return self.formula.partition("~")[0].strip()

    @property
    def response_column(self) -> str:
        tree = parse(self.formula)
        if not (isinstance(tree, Call) and isinstance(column := tree.args[0], Name)):
            raise DataError(f"This quantity needs a plain column as the response, and not {self.response}.")
        return column.name

    def rows(self, on: str = "train") -> Quantity:
        """The student's "train", "test" or "all" rows."""
        if on not in self.sample.rows:
            raise DataError(f"This sample has no {on!r} rows. {suggest(on, self.sample.rows)}")
        return self.sample.rows[on]


def quantity(
    topic: str, noun: str = "", is_coarse: bool = False, any_fit: bool = False
) -> Callable[[Recipe[P]], Recipe[P]]:
    """Mark a quantity, which the lessons teach under `topic`. Unless `any_fit`, it is for plain `lm` only.

    The same arguments give the same object, which is how a later question finds an earlier answer.
    """

    def mark(recipe: Recipe[P]) -> Recipe[P]:
        @lru_cache(maxsize=64, typed=True)
        def described(*args: Any, **kwargs: Any) -> tuple[object, dict[str, Any]]:
            """One key for every way to write the same arguments, and those that a question could state."""
            bound = signature(recipe).bind(None, *args, **kwargs)
            bound.apply_defaults()
            given = bound.arguments | bound.kwargs
            stated = {name: value for name, value in given.items() if isinstance(value, int | float | str)}
            return (recipe, _key(bound.arguments)), stated

        @wraps(recipe)
        def once(model: Model, /, *args: P.args, **kwargs: P.kwargs) -> Quantity:
            if not (any_fit or model.is_plain):
                raise DataError(
                    f"{recipe.__name__} is only for plain least squares: lm, with no weights or other option."
                )
            key, stated = described(*map(_key, args), **{name: _key(each) for name, each in kwargs.items()})
            if key not in model.made:
                made, stated = recipe(model, *args, **kwargs), {"formula": model.formula} | stated
                model.made[key] = replace(made, topic=topic, noun=noun, is_coarse=is_coarse, stated=stated)
            return model.made[key]

        vars(once)["any_fit"] = any_fit
        return once

    return mark


def _key(value: Any) -> object:
    if isinstance(value, dict):
        return frozenset((name, _key(item)) for name, item in value.items())
    return tuple(map(_key, value)) if isinstance(value, list | tuple | range) else value
