"""Confidence and prediction intervals, and how often they hold what they should."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from helpers.checks.model import Model, quantity
from helpers.checks.quantities.fitting import actual, coefficient, column, fit, predicted_for
from helpers.checks.quantities.inference import df_residual, rse, standard_error
from helpers.checks.quantity import Mistake, Quantity, constant
from helpers.ols import Fit, diagnostics, inference
from helpers.ols.columns import Array
from helpers.validation import bootstrap

ENDS = pd.Index(["lwr", "upr"])
ONE_TAIL = (
    "This leaves the whole chance of a miss in each tail, so its level is lower than the one asked for. "
    "Share that chance equally between the two tails."
)


@quantity("07_intervals")
def t_multiplier(model: Model, level: float = 0.95) -> Quantity:
    """The t for which `level` of the distribution lies between -t and t."""
    mistakes = (
        Mistake(
            "used the default level",
            f"This is for a level of 95%, the default. The question asks for {100 * level:g}%.",
            lambda df: inference.t_multiplier(0.95, df),
        ),
        Mistake("did not split the tails", ONE_TAIL, lambda df: special.stdtrit(df, level)),
        Mistake(
            "used the normal distribution for t",
            "This takes its multiplier from the normal distribution. The standard error is itself an "
            "estimate, so use the t distribution, with the residual degrees of freedom.",
            lambda _: special.ndtri((1 + level) / 2),
        ),
    )
    return Quantity(lambda df: inference.t_multiplier(level, df), (df_residual(model),), mistakes)


@quantity("07_intervals")
def coefficient_interval(model: Model, name: str, level: float = 0.95) -> Quantity:
    """The two ends of one coefficient's confidence interval."""

    def ends(b: float, t: float, se: float) -> pd.Series:
        return pd.Series([b - t * se, b + t * se], ENDS)

    mistake = Mistake(
        "left out the multiplier",
        "This reaches one standard error to each side, which covers about two times in three. Multiply the "
        "standard error by t.",
        lambda b, _, se: ends(b, 1, se),
    )
    inputs = (coefficient(model, name), t_multiplier(model, level), standard_error(model, name))
    return Quantity(ends, inputs, (mistake,))


@quantity("07_intervals")
def bootstrap_interval(
    model: Model, name: str, level: float = 0.95, repeats: int = 1000, seed: int = 1
) -> Quantity:
    """The middle `level` of one coefficient's values in `bootstrap(fit, repeats, seed)`."""

    def middle(draws: pd.Series, tail: float) -> pd.Series:
        return draws.quantile([tail, 1 - tail]).set_axis(ENDS)

    mistakes = (
        Mistake("did not split the tails", ONE_TAIL, lambda draws: middle(draws, 1 - level)),
        Mistake(
            "gave the formula's interval for the bootstrap's",
            "This is the interval from the formula. The bootstrap's comes from percentiles of the refits.",
            lambda _: coefficient_interval(model, name, level).value,
        ),
    )
    draws = Quantity(lambda fit: bootstrap(fit, repeats, seed)[name], (fit(model),))
    return Quantity(lambda draws: middle(draws, (1 - level) / 2), (draws,), mistakes)


def _leverage(fit: Fit, rows: pd.DataFrame) -> Array:
    """h = x'(X'X)⁻¹x for each new row."""
    X, _ = fit.problem.design.for_new_rows(rows)
    return diagnostics.leverage(fit.solution.columns(X) @ fit.solution.R_inverse)


# The standard error of each kind of interval, in RSEs, from h, and the ways to get it wrong.
SPREADS: dict[str, tuple[Any, ...]] = {
    "confidence": (
        np.sqrt,
        Mistake(
            "gave a prediction interval for a confidence interval",
            "This is a prediction interval, for one new row. The question is about the mean of all such "
            "rows, in which their own scatter averages out.",
            lambda h: np.sqrt(1 + h),
        ),
    ),
    "prediction": (
        lambda h: np.sqrt(1 + h),
        Mistake(
            "gave a confidence interval for a prediction interval",
            "This uses the confidence interval, which is for the mean of all such rows. One row also "
            "scatters around that mean.",
            np.sqrt,
        ),
        Mistake(
            "treated the fitted line as exact",
            "This allows for a row's scatter around the line, but not for the error in the line itself.",
            lambda h: 1 + 0 * h,
        ),
        Mistake(
            "added standard errors for variances",
            "This adds the two standard errors. Independent errors add as variances: square each, add, and "
            "take the root.",
            lambda h: 1 + np.sqrt(h),
        ),
    ),
}


def _intervals_for(model: Model, rows: Quantity, kind: str, level: float) -> Quantity:
    def table(y_hat: pd.Series, t: float, s: float, spread: Array) -> pd.DataFrame:
        return pd.DataFrame({"fit": y_hat, "lwr": y_hat - t * s * spread, "upr": y_hat + t * s * spread})

    right, *mistakes = SPREADS[kind]
    spread = Quantity(right, (Quantity(_leverage, (fit(model), rows)),), tuple(mistakes), "07_intervals")
    return Quantity(table, (predicted_for(model, rows), t_multiplier(model, level), rse(model), spread))


@quantity("07_intervals")
def intervals(model: Model, kind: str, on: str = "test", level: float = 0.95) -> Quantity:
    """The table of fit, lwr and upr. `kind` is "confidence" or "prediction"."""
    return _intervals_for(model, model.rows(on), kind, level)


@quantity("07_intervals")
def interval(model: Model, kind: str, level: float, /, **values: Any) -> Quantity:
    """The two ends, lwr and upr, for one new row: `interval("prediction", 0.95, height=180)`."""
    table = _intervals_for(model, constant(pd.DataFrame([values])), kind, level)
    return Quantity(lambda table: table.iloc[0].iloc[1:], (table,))


@quantity("07_intervals")
def coverage(model: Model, on: str = "test", level: float = 0.95, where: str = "") -> Quantity:
    """The share of rows inside their prediction intervals, among those that have one and meet `where`."""

    def inside(y: pd.Series, table: pd.DataFrame) -> Array:
        return y.between(table["lwr"], table["upr"]).to_numpy()

    def share(hits: Any, table: pd.DataFrame, chosen: Array) -> float:
        return np.asarray(hits)[chosen & table["fit"].notna().to_numpy()].mean()

    mistakes = (
        Mistake(
            "counted rows without an interval as misses",
            "This counts a row with no interval as a miss, since any comparison with NaN is False. Leave "
            "those rows out of the share, and report them separately.",
            lambda y, table, chosen: inside(y, table)[chosen].mean(),
        ),
        Mistake(
            "gave the overall coverage for a group's",
            "This is the coverage among all the rows. Keep only those that the question names.",
            lambda y, table, chosen: share(inside(y, table), table, np.ones_like(chosen)),
        ),
        Mistake(
            "checked the prediction against its own interval",
            "This says that every row is inside. Did you check the predictions? Each sits in the middle of "
            "its own interval: it is the actual values that have to land there.",
            lambda *_: 1.0,
        ),
        Mistake(
            "counted the misses for the hits",
            "This is the share of rows outside their intervals. Coverage is the share inside.",
            lambda y, table, chosen: share(~inside(y, table), table, chosen),
        ),
        *(
            Mistake(
                "checked one end of an interval",
                "This checks only one end. A row must be above the lower end and below the upper one.",
                wrong,
            )
            for wrong in (
                lambda y, table, chosen: share(y <= table["upr"], table, chosen),
                lambda y, table, chosen: share(y >= table["lwr"], table, chosen),
            )
        ),
    )
    chosen = Quantity(
        lambda rows: rows.eval(where).to_numpy() if where else np.ones(len(rows), bool), (model.rows(on),)
    )
    inputs = (actual(model, on), intervals(model, "prediction", on, level), chosen)
    return Quantity(lambda y, table, chosen: share(inside(y, table), table, chosen), inputs, mistakes)


@quantity("07_intervals")
def extrapolations(model: Model, name: str, on: str = "test") -> Quantity:
    """The number of rows whose value of one column lies outside its range in the training rows."""

    def outside(new: pd.Series, seen: pd.Series) -> int:
        return int(np.sum((new < seen.min()) | (new > seen.max())))

    mistakes = (
        *(
            Mistake(
                "looked beyond one end of the range",
                "This counts the rows beyond one end of the training range. There are two ends.",
                wrong,
            )
            for wrong in (
                lambda new, seen: np.sum(new > seen.max()),
                lambda new, seen: np.sum(new < seen.min()),
            )
        ),
        Mistake(
            "counted the rows inside the range",
            "This counts the rows inside the training range. The extrapolations are the others.",
            lambda new, seen: len(new) - outside(new, seen),
        ),
    )
    return Quantity(outside, (column(model, name, on), column(model, name, "train")), mistakes)
