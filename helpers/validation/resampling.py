"""Repeat a fit or a split on other draws of the rows, to see how much luck is in one result."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError, listed
from helpers.formula.columns import Array
from helpers.formula.variables import require_frame
from helpers.ols import AnyFit, Fit
from helpers.validation.metrics import measures
from helpers.validation.refitting import Refitter, Split
from helpers.validation.reweighting import Reweighter
from helpers.validation.splits import split_positions, units_of

MOST_REPEATS = 10**6


def bootstrap(
    fit: AnyFit | pd.DataFrame,
    repeats: int = 1000,
    seed: int = 1,
    *,
    statistic: Callable[[Any], Any] | None = None,
    group: Any = None,
) -> pd.DataFrame | pd.Series:
    """A fit's coefficients, or any `statistic`, on rows drawn with replacement: one row a repeat.

    `statistic` is given each refit, or each draw if `fit` is a table. If it returns one number, the result is
    a Series. With `group`, whole groups are drawn. A draw that cannot be fitted, as when it misses a rare
    level, gives NaN. Too many of those are an error.
    """
    _require_repeats(repeats)
    generator = np.random.RandomState(seed)  # NumPy keeps this stream fixed across versions
    if isinstance(fit, pd.Series | pd.DataFrame):
        if not callable(statistic):
            raise DataError(
                "Say what to compute from each draw, as in statistic=lambda rows: rows.x.median()."
            )
        table, units = fit, units_of(pd.DataFrame(fit), group, None)
        draws = _draws(units, repeats, generator)
        return _collected(lambda rows: statistic(table.take(rows).reset_index(drop=True)), draws)
    p = fit.problem
    units = pd.factorize(units_of(p.data, group, None)[p.complete])[0]
    if statistic is None and isinstance(fit, Fit) and not fit.selection:
        return _coefficients(fit, units, repeats, generator)
    data, measure = p.data[p.complete], statistic or _coefficients_like(fit)

    def refitted(rows: Array) -> Any:
        return measure(fit.refit(data.take(rows), weights=None if p.weights is None else p.weights[rows]))

    return _collected(refitted, _draws(units, repeats, generator))


def _coefficients_like(fit: Any) -> Callable[[Any], pd.Series]:
    """A term that selection leaves out has a coefficient of 0. A lost level changes what the others mean."""
    if getattr(fit, "selection", None):
        return lambda other: other.coef.reindex(fit.coef.index, fill_value=0)
    return lambda other: other.coef if other.coef.index.equals(fit.coef.index) else fit.coef * np.nan


def _draws(units: Array, repeats: int, generator: np.random.RandomState) -> Iterator[Array]:
    order, sizes = np.argsort(units, kind="stable"), np.bincount(units)
    for _ in range(repeats):
        drawn = generator.randint(len(sizes), size=len(sizes), dtype=np.int64)
        ends = np.cumsum(sizes[drawn])
        yield order[np.arange(ends[-1]) + np.repeat(np.cumsum(sizes)[drawn] - ends, sizes[drawn])]


def _collected(measure: Callable[[Array], Any], draws: Iterator[Array]) -> pd.DataFrame | pd.Series:
    values, failure = {}, None
    for repeat, rows in enumerate(draws):
        try:
            values[repeat] = measure(rows)
        except DataError as error:
            failure = error
    # The draws that fail are often the extreme ones, and the rest would then look too steady.
    if len(values) < 0.95 * (repeat + 1):
        raise DataError(f"Only {len(values)} of the {repeat + 1} draws could be used. In one: {failure}")
    is_number = np.ndim(values[min(values)]) == 0 and not isinstance(values[min(values)], dict)
    kind = pd.Series if is_number else pd.DataFrame
    return kind(list(values.values()), list(values), dtype=float).reindex(range(repeat + 1))


def _coefficients(fit: Fit, units: Array, repeats: int, generator: np.random.RandomState) -> pd.DataFrame:
    """The design's columns stay as they are, so that each coefficient keeps its meaning."""
    reweighter, n = Reweighter(fit), units.max() + 1
    draws = np.full((repeats, fit.problem.X.shape[1]), np.nan)
    for start in range(0, repeats, reweighter.batch):
        size = min(reweighter.batch, repeats - start)
        rows = generator.randint(n, size=(size, n), dtype=np.int64) + n * np.arange(size)[:, None]
        counts = np.bincount(rows.ravel(), minlength=size * n).reshape(size, n)[:, units]
        draws[start : start + size, fit.solution.kept] = reweighter.coefficients(counts)
    if np.isnan(draws).all():
        leverage = fit.influence()["hat"]
        raise DataError(
            f"None of the {repeats} draws could estimate every coefficient: some rest on too few rows, as "
            f"with a rare level. The leverage is highest in row {listed(leverage.nlargest(3).index)}. Merge "
            "rare levels, or use fewer terms."
        )
    return pd.DataFrame(draws, columns=fit.coef.index)


def repeated_splits(
    formula: str | AnyFit,
    data: pd.DataFrame,
    fraction: float = 0.8,
    repeats: int = 1000,
    seed: int = 1,
    *,
    group: Any = None,
) -> pd.DataFrame:
    """Test errors over many splits of the complete rows. Row `s` is for `split(data, fraction, seed=s)`."""
    _require_repeats(repeats)
    refitter = Refitter(formula, require_frame(data))
    units = pd.factorize(units_of(require_frame(data), group, None)[refitter.problem.complete])[0]
    seeds = pd.RangeIndex(seed, seed + repeats, name="seed")
    rows = []
    splits = (Split(*split_positions(units, fraction, each), f"the split with seed {each}") for each in seeds)
    for test, y, predicted, mean in refitter.predict(splits):
        if refitter.problem.is_binary:
            scores = measures(refitter.problem.row_weights[test]).values()
            rows.append([each(y, guess) for each in scores for guess in (predicted, mean)])
            continue
        e, baseline, centred = y - predicted, y - mean, y - y.sum() / len(y)
        rows.append(
            [len(y), abs(e).sum(), abs(baseline).sum(), e @ e, baseline @ baseline, centred @ centred]
        )
    if refitter.problem.is_binary:
        return pd.DataFrame(rows, seeds, ["log loss", "baseline log loss", "Brier", "baseline Brier"])
    sums = np.array(rows).T
    mae, baseline_mae, mse, baseline_mse, variance = sums[1:] / sums[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        columns = {
            "MAE": mae,
            "baseline MAE": baseline_mae,
            "RMSE": np.sqrt(mse),
            "baseline RMSE": np.sqrt(baseline_mse),
            "R² vs training mean": 1 - mse / baseline_mse,
            "R² vs test mean": 1 - mse / variance,
        }
    return pd.DataFrame(columns, seeds)


def _require_repeats(repeats: int) -> None:
    if not isinstance(repeats, int | np.integer) or not 1 <= repeats <= MOST_REPEATS:
        raise DataError(f"repeats must be a whole number from 1 to {MOST_REPEATS:,}, not {repeats!r}.")
