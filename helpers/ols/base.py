"""What every model with a linear predictor Xb has, however its b was found."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers.formula.columns import Array, floats_of
from helpers.formula.design import Problem, omitted_note
from helpers.formula.terms import updated
from helpers.formula.variables import require_frame


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel:
    """Each Series and table that it hands out is a fresh copy."""

    problem: Problem
    # If its terms were chosen from the rows, how to choose them again from other rows and weights.
    selection: Callable[..., Any] | None = field(default=None, kw_only=True)

    @property
    def coef(self) -> pd.Series:
        raise NotImplementedError

    @property
    def call(self) -> str:
        """How it was asked for, such as lm(y ~ x)."""
        raise NotImplementedError

    @property
    def formula(self) -> str:
        return self.problem.design.formula.text

    @property
    def response(self) -> str:
        """The left side of the formula."""
        return self.problem.design.formula.response

    @property
    def n(self) -> int:
        """The number of rows used."""
        return int(np.count_nonzero(self.problem.row_weights))

    @property
    def n_omitted(self) -> int:
        """The number of rows left out for a missing value."""
        return self.problem.n_omitted

    def design_matrix(self, data: pd.DataFrame | None = None) -> pd.DataFrame:
        """X, for the training rows or for `data`: R's `model.matrix`."""
        X, _, index = self._rows(data)
        return pd.DataFrame(X, index, self._names, copy=True)

    def actual(self, data: pd.DataFrame | None = None) -> pd.Series:
        """y, for the training rows or for `data`, transformed as in the formula."""
        return self.problem.actual(data)

    def predict_with(self, coef: pd.Series, data: pd.DataFrame | None) -> pd.Series:
        """Xb for `data`, with `coef` for b."""
        X, offset, index = self._rows(data)
        b = floats_of(coef)
        return pd.Series(X @ np.where(np.isnan(b), 0, b) + offset, index)

    def refit(self, data: pd.DataFrame, formula: str | None = None, weights: Any = None) -> Self:
        """The same method on other rows. What it chose from its own rows, it chooses afresh."""
        weights = self.problem.weights_again() if weights is None else weights
        if self.selection and formula is None:
            return self.selection(data, weights)
        return self._fit(formula or self.formula, data, weights)

    def update(self, formula: str = ". ~ .", data: pd.DataFrame | None = None) -> Self:
        """A fit with a changed formula, in which a dot is that side as it was: `". ~ . + year"`."""
        text = updated(self.problem.design.formula, formula)
        if data is not None:
            return self.refit(data, text)
        return self._fit(text, self.problem.data, self.problem.given_weights)

    def __repr__(self) -> str:
        rows = " ".join([f"{self.n} rows", *omitted_note(self.n_omitted)])
        return f"{self.call}, {rows}\n\n{self.coef.to_string()}"

    def _fit(self, formula: str, data: pd.DataFrame, weights: Any) -> Self:
        raise NotImplementedError

    def _rows(self, data: Any) -> tuple[Array, Array, pd.Index]:
        if data is None:
            return self.problem.X, self.problem.offset, self.problem.index
        data = require_frame(data, "new data")
        return *self.problem.design.for_new_rows(data), data.index.view()

    @property
    def _names(self) -> pd.Index:
        return _index_of(self.problem.design.names).view()


_index_of = lru_cache(maxsize=256)(pd.Index)  # making one takes as long as a small fit
