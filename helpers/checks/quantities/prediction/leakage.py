"""Steps that learn from rows before the fit does: scaling, filling gaps and screening predictors."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.checks.graph.model import Model, quantity
from helpers.checks.graph.quantity import Mistake, Quantity, either
from helpers.checks.quantities.basics.predicting import column, rows_used
from helpers.checks.quantities.prediction.fold_scores import pooled_rmse
from helpers.checks.quantities.prediction.folds import fold_labels
from helpers.errors import DataError
from helpers.formula.columns import Array, floats_of
from helpers.ols import lm
from helpers.ols.qr import least_squares
from helpers.validation import cross_validate


@quantity("leaks")
def scaled(model: Model, name: str) -> Quantity:
    """A test column, less the training mean and over the training standard deviation (with n - 1)."""

    def scale(new: pd.Series, known: pd.Series, ddof: int = 1) -> pd.Series:
        return (new - known.mean()) / known.std(ddof=ddof)

    mistakes = (
        Mistake(
            "scaled with all the rows",
            "The mean and standard deviation here come from all the rows, test rows included. They are part "
            "of the model, so learn them from the training rows.",
            lambda new, known: scale(new, pd.concat([known, new])),
        ),
        Mistake(
            "scaled the test rows by themselves",
            "This uses the test rows' own mean and standard deviation, so the same value would mean one "
            "thing in training and another in testing. Reuse the training rows' two numbers.",
            lambda new, _: scale(new, new),
        ),
        *either(
            "scaled with one number from the test rows",
            "Only one of the two numbers comes from the training rows. The mean and the standard "
            "deviation are both learned, so both must.",
            lambda new, known: (new - known.mean()) / new.std(),
            lambda new, known: (new - new.mean()) / known.std(),
        ),
        Mistake(
            "scaled with n for n - 1",
            "These are the right rows, but `np.std` divides by n. Use pandas' `.std()`, with n - 1.",
            lambda new, known: scale(new, known, ddof=0),
        ),
    )
    return Quantity(scale, (column(model, name, "test"), column(model, name)), mistakes)


@quantity("leaks")
def imputed(model: Model, name: str) -> Quantity:
    """A test column, with the training mean in place of each missing value."""
    mistakes = (
        Mistake(
            "imputed from all the rows",
            "The gaps are filled with the mean of all the rows, so the new rows have a say. Learn the "
            "filling from the training rows alone.",
            lambda new, known: new.fillna(pd.concat([known, new]).mean()),
        ),
        Mistake(
            "imputed from the test rows",
            "The gaps are filled with the new rows' own mean. One row's prediction would then depend on "
            "which others arrived with it. Use the training rows' mean.",
            lambda new, _: new.fillna(new.mean()),
        ),
        Mistake(
            "imputed the median for the mean",
            "The gaps are filled with the training median. That does not leak, but the question asks for "
            "the mean.",
            lambda new, known: new.fillna(known.median()),
        ),
        Mistake(
            "used the notebook's variables inside a function",
            "The gaps are filled with the mean of your own training rows. Inside the function, use its "
            "arguments and not the notebook's variables.",
            lambda new, _: new.fillna(column(model, name).value.mean()),
        ),
        Mistake(
            "imputed zero",
            "The gaps are filled with zero, which says that the value is known and is nothing. Use the "
            "training rows' mean.",
            lambda new, _: new.fillna(0),
        ),
        Mistake(
            "left the gaps unfilled",
            "The gaps are still there. `fillna` gives back a new Series and leaves the old one as it was.",
            lambda new, _: new,
        ),
    )
    inputs = (column(model, name, "test"), column(model, name))
    return Quantity(lambda new, known: new.fillna(known.mean()), inputs, mistakes)


def correlations(rows: pd.DataFrame, response: str) -> pd.Series:
    """Of each other numeric column with the response. `corrwith` takes ten times as long."""
    names, X, y = _candidates(rows, response)
    return pd.Series(_correlations(X, y), names)


def _candidates(rows: pd.DataFrame, response: str) -> tuple[pd.Index, Array, Array]:
    numbers = rows.select_dtypes("number")
    table, others = numbers.to_numpy(float, na_value=np.nan), numbers.columns != response
    return numbers.columns[others], table[:, others], floats_of(rows[response])


def _correlations(X: Array, y: Array) -> Array:
    if np.isnan(X).any() or np.isnan(y).any():
        return pd.DataFrame(X).corrwith(pd.Series(y)).to_numpy()
    X, y = X - X.mean(axis=0), y - y.mean()
    return y @ X / np.sqrt((X**2).sum(axis=0) * (y @ y))


def formula_for(model: Model, columns: Iterable[Any]) -> str:
    return f"{model.response} ~ {' + '.join(sorted(f'`{name}`' for name in columns))}"


@quantity("leaks")
def screening_correlations(model: Model, response: str, candidates: Sequence[str]) -> Quantity:
    """Each candidate's correlation with the column `response`, in the training rows."""

    def correlate(rows: pd.DataFrame, _: object = None) -> pd.Series:
        return rows[list(candidates)].corrwith(rows[response])

    mistake = Mistake(
        "selected predictors on all the rows",
        "These correlations use the test rows too, which would then help to choose the predictors that "
        "they are meant to judge. Use the training rows.",
        lambda _, parts: correlate(parts["all"]),
    )
    return Quantity(correlate, (model.rows(), model.sample.parts), (mistake,))


@quantity("leaks")
def screened_rmse(model: Model, keep: int, folds: Any = 5, seed: int = 1) -> Quantity:
    """The pooled RMSE when each fold's fit uses the `keep` columns most correlated with the response.

    The model is written `y ~ 1`, and every other column of its sample is a candidate.
    """
    response = model.response_column
    if model.formula != f"{model.response} ~ 1":
        raise DataError(f"screened_rmse chooses the predictors itself, so write '{model.response} ~ 1'.")

    def strongest(X: Array, y: Array, signed: bool = False) -> Array:
        r = _correlations(X, y)
        return np.argsort(-(r if signed else np.abs(r)), kind="stable")[:keep]

    def choose(rows: pd.DataFrame) -> str:
        names, X, y = _candidates(rows, response)
        return formula_for(model, names[strongest(X, y)])

    def errors(rows: pd.DataFrame, fold: pd.Series, signed: bool = False) -> pd.Series:
        (_, X, y), labels, found = _candidates(rows, response), fold.to_numpy(), np.empty(len(rows))
        for own in (labels == k for k in np.unique(labels)):
            design = np.column_stack([np.ones(len(y)), X[:, strongest(X[~own], y[~own], signed)]])
            used = ~own & ~np.isnan(design).any(axis=1)
            found[own] = y[own] - least_squares(design[used], y[used]).predict(design[own])
        return pd.Series(found, rows.index)

    mistakes = (
        Mistake(
            "selected predictors outside the folds",
            "The predictors here were chosen once, from all the rows, so every fold helped to choose the "
            "columns that predict it. Choose afresh inside the loop, without the fold.",
            lambda rows, fold: rows[response] - cross_validate(choose(rows), rows, fold).predictions,
        ),
        Mistake(
            "chose inside the folds but fitted to all the rows",
            "The columns are chosen without the fold, but the fit still sees it. Both steps learn from "
            "rows, so both must leave the fold out.",
            lambda rows, fold: (
                rows[response]
                - pd.concat(lm(choose(rows[fold != k]), rows).fitted[fold == k] for k in fold.unique())
            ),
        ),
        Mistake(
            "ranked correlations with their signs",
            "This keeps only the largest positive correlations. A negative one is as useful: rank by size.",
            lambda rows, fold: errors(rows, fold, signed=True),
        ),
    )
    labels = fold_labels(model, folds, seed)
    pooled = Quantity(errors, (rows_used(model), labels), mistakes, "leaks")
    return pooled_rmse(pooled, labels)
