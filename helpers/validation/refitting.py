"""Fit a formula to some rows and predict others, many times over."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.errors import DataError, HeldOutError
from helpers.formula.columns import Array
from helpers.formula.syntax import Call
from helpers.ols import AnyFit, Fit, lm
from helpers.validation.reweighting import Reweighter


class Split(NamedTuple):
    train: Array
    test: Array
    name: str  # as an error speaks of it


class Predicted(NamedTuple):
    """A split's test rows, after a fit to its training rows alone."""

    test: Array
    actual: Array
    predicted: Array
    training_mean: float


class Refitter:
    """Holds the complete rows of `data`. Rows are given by their position among those."""

    def __init__(self, model: str | AnyFit, data: pd.DataFrame, weights: Any = None) -> None:
        """`model` is a formula for `lm`, or a fit whose kind and options are to be kept."""
        self.whole = (
            model.refit(data, weights=weights) if hasattr(model, "refit") else lm(model, data, weights)
        )
        self.problem, self._data = self.whole.problem, data
        is_selected = bool(getattr(self.whole, "selection", None))
        self.title = "Stepwise selection" if is_selected else self.problem.design.formula.text
        # Least squares can often take its rows straight from the whole design matrix.
        self.linear = (
            self.whole
            if isinstance(self.whole, Fit) and not is_selected and _same_fit_from_any_rows(self.whole)
            else None
        )

    def predict(self, splits: Iterable[Split]) -> Iterator[Predicted]:
        if not self.linear:
            yield from map(self._refitted, splits)
            return
        reweighter, y = Reweighter(self.linear), self.problem.y
        for batch in batched(splits, reweighter.batch, strict=False):
            counts = np.zeros((len(batch), len(y)))
            for row, split in zip(counts, batch, strict=True):
                row[split.train] = 1
            totals, sizes = counts @ (reweighter.weights * y), counts @ reweighter.weights
            for at, predicted in enumerate(reweighter.predictions(counts)):
                test = batch[at].test
                # A lost column may be a level that the training rows lack, which only a refit can report.
                if np.isnan(predicted[0]):
                    yield self._refitted(batch[at])
                else:
                    yield Predicted(test, y[test], predicted[test], totals[at] / sizes[at])

    def _refitted(self, split: Split) -> Predicted:
        weights = None if self.problem.weights is None else self.problem.weights[split.train]
        try:
            fit = self.whole.refit(self._rows.take(split.train), weights=weights)
            rows, mean = self._rows.take(split.test), np.average(fit.problem.y, weights=fit.problem.weights)
            actual, predicted = fit.problem.actual(rows).to_numpy(), fit.predict(rows).to_numpy()
            if gaps := np.count_nonzero(np.isnan(predicted)):
                raise DataError(
                    f"the fit to the other rows has no prediction for {gaps} of the rows left out. A term "
                    "such as cut(x, 3) has no value beyond the range that it learned: give it breaks that "
                    "cover every row."
                )
            return Predicted(split.test, actual, predicted, mean)
        except HeldOutError as error:
            raise type(error)(f"In {split.name}: {error}") from None

    @cached_property
    def _rows(self) -> pd.DataFrame:
        rows = pd.DataFrame(self._data)
        return rows[self.problem.complete] if self.problem.n_omitted else rows


def _same_fit_from_any_rows(fit: Fit) -> bool:
    """Whether rows of the whole design matrix give exactly the predictions of a fresh fit to those rows.

    They do unless a term learns from the rows. Beside an intercept, a lone `poly` or `scale` only changes
    the basis, and a factor's levels only the coding.
    """
    design = fit.problem.design
    formula = design.formula
    in_products = {name for term in formula.terms if len(term) > 1 for name in term}
    lone = [formula.variables[t[0]] for t in formula.terms if len(t) == 1 and t[0] not in in_products]

    def harmless(node: Any) -> bool:
        if node.function in ("factor", "relevel"):
            return node in formula.variables.values()
        elsewhere = any(node != other and _holds(other, node) for other in formula.variables.values())
        return node.function in ("poly", "scale") and formula.intercept and node in lone and not elsewhere

    return all(map(harmless, design.learned))


def _holds(tree: Any, node: Any) -> bool:
    return tree == node or (isinstance(tree, Call) and any(_holds(arg, node) for arg in tree.args))
