"""Cross-validation: every prediction comes from a fit that did not see that row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError
from helpers.formula.columns import Array
from helpers.formula.design import omitted_note
from helpers.formula.variables import one_per_row, require_frame
from helpers.ols import AnyFit, Fit
from helpers.validation.metrics import mae, measures, r_squared, rmse
from helpers.validation.probabilities import brier, log_loss
from helpers.validation.refitting import Refitter, Split
from helpers.validation.sampling import sample
from helpers.validation.splits import units_of


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    """Errors are pooled over all predicted rows. The baseline is each fold's training mean."""

    formula: str
    table: pd.DataFrame  # for each predicted row: fold, actual, predicted, baseline, and if logistic, trials
    n_omitted: int

    @property
    def predictions(self) -> pd.Series:
        return self.table["predicted"]

    @property
    def mae(self) -> float:
        return mae(self.table["actual"], self.predictions)

    @property
    def rmse(self) -> float:
        return rmse(self.table["actual"], self.predictions)

    @property
    def baseline_mae(self) -> float:
        return mae(self.table["actual"], self.table["baseline"])

    @property
    def baseline_rmse(self) -> float:
        return rmse(self.table["actual"], self.table["baseline"])

    @property
    def log_loss(self) -> float:
        return log_loss(self.table["actual"], self.predictions, self.table.get("trials"))

    @property
    def brier(self) -> float:
        return brier(self.table["actual"], self.predictions, self.table.get("trials"))

    @property
    def baseline_log_loss(self) -> float:
        return log_loss(self.table["actual"], self.table["baseline"], self.table.get("trials"))

    @property
    def baseline_brier(self) -> float:
        return brier(self.table["actual"], self.table["baseline"], self.table.get("trials"))

    @property
    def r_squared(self) -> float:
        """Against the training mean."""
        return r_squared(self.table["actual"], self.predictions, self.table["baseline"])

    @property
    def by_fold(self) -> pd.DataFrame:
        """Each fold's number of rows, and its MAE and RMSE, or its log loss and Brier score."""
        if "trials" in self.table:
            parts = dict(list(self.table.groupby("fold")))
            scores = [{"rows": len(part)} | self._scores(part, "predicted") for part in parts.values()]
            return pd.DataFrame(scores, pd.Index(parts, name="fold"))
        errors = self.table["actual"].to_numpy() - self.predictions.to_numpy()
        codes, names = pd.factorize(self.table["fold"], sort=True)
        rows, sizes, squares = (np.bincount(codes, each) for each in (None, np.abs(errors), errors**2))
        table = {"rows": rows, "MAE": sizes / rows, "RMSE": np.sqrt(squares / rows)}
        return pd.DataFrame(table, names.rename("fold"))

    def _scores(self, rows: pd.DataFrame, column: str) -> dict[str, float]:
        return {
            name: each(rows["actual"], rows[column]) for name, each in measures(rows.get("trials")).items()
        }

    def __repr__(self) -> str:
        scores = [self._scores(self.table, column) for column in ("predicted", "baseline")]
        errors = pd.DataFrame(scores, ["model", "training mean"])
        title = f"{self.formula}: {len(self.table)} rows predicted in {self.table['fold'].nunique()} folds"
        return "\n".join(
            [title, *omitted_note(self.n_omitted), errors.to_string(float_format="{:.5g}".format)]
        )


def cross_validate(
    formula: str | AnyFit,
    data: pd.DataFrame,
    folds: Any = 5,
    seed: int = 1,
    *,
    group: Any = None,
    time: Any = None,
    weights: Any = None,
) -> CrossValidation:
    """Refit a formula, or a fit of any kind, without each fold in turn, and predict that fold.

    `folds` is a number of random folds, "loo" to leave one out at a time, or each row's fold, as a list or
    a column's name. With `group`, a group's rows share a fold. With `time`, the rows are cut into
    `folds + 1` periods, and each period after the first is predicted from those before it.
    """
    data = require_frame(data)
    refitter = Refitter(formula, data, weights)
    labels = fold_labels(data, refitter.problem.complete, folds, seed, group, time)
    codes, names = pd.factorize(labels, sort=True)
    if len(names) < 2:
        raise DataError("Cross-validation needs at least two folds.")
    results = np.full((3, len(codes)), np.nan)
    if len(names) == len(codes) and time is None and refitter.linear:
        results = _leave_one_out(refitter.linear)
    splits = (
        Split(
            (codes != k if time is None else codes < k).nonzero()[0],
            (codes == k).nonzero()[0],
            f"fold {names[k]}",
        )
        for k in np.unique(codes[np.isnan(results[1])])[time is not None :]
    )
    for test, *values in refitter.predict(splits):
        results[0, test], results[1, test], results[2, test] = values
    columns = {"fold": labels, "actual": results[0], "predicted": results[1], "baseline": results[2]}
    if (problem := refitter.problem).is_binary:
        columns["trials"] = problem.row_weights.copy()
    table = pd.DataFrame(columns, problem.index, copy=False)
    return CrossValidation(refitter.title, table if time is None else table[codes > 0], problem.n_omitted)


def fold_labels(data: pd.DataFrame, complete: Array, folds: Any, seed: int, group: Any, time: Any) -> Array:
    """Each complete row's fold. Random folds are R's `set.seed(seed); sample(rep_len(1:k, n))`."""
    leave_one_out = isinstance(folds, str) and folds == "loo"
    if not leave_one_out and (isinstance(folds, str) or np.ndim(folds)):
        if group is not None or time is not None:
            raise DataError("Give the folds themselves, or a number of folds with group or time, not both.")
        return one_per_row(data, folds).to_numpy()[complete]
    distinct, units = np.unique(units_of(data, group, time)[complete], return_inverse=True)
    count, in_order = len(distinct), time is not None
    if leave_one_out:
        return units + (not in_order)
    if not isinstance(folds, int | np.integer) or not 2 <= folds + in_order <= count:
        what = "periods" if in_order else "rows" if group is None else "groups"
        raise DataError(f"With {count} {what}, folds must be from 2 to {count - in_order}, not {folds!r}.")
    if in_order:
        return units * (folds + 1) // count
    return (sample(seed, count, count) % folds + 1)[units]


def _leave_one_out(fit: Fit) -> Array:
    """Without row i, its error is e / (1 - h). Where h is near 1 this gives NaN, and the row is refitted."""
    y, w = fit.problem.y, fit.problem.row_weights
    room = np.ones(len(y))
    room[w > 0] -= fit.influence()["hat"].to_numpy()
    predicted = y - fit.residuals.to_numpy() / np.where(room > 1e-3, room, np.nan)
    return np.array([y, predicted, (w @ y - w * y) / (w.sum() - w)])
