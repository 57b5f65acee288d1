"""A model of log(y): its coefficients as percentages, and its predictions and errors in the units of y."""

from collections.abc import Callable

import numpy as np

from helpers.checks.model import Model, quantity
from helpers.checks.quantities.errors import FLIPPED, errors, mae, mae_of, other_rows, rmse, rmse_of
from helpers.checks.quantities.fitting import actual, coefficient, fit, predictions
from helpers.checks.quantity import Mistake, Quantity
from helpers.errors import DataError


def _require_log(model: Model) -> None:
    if not model.formula.lstrip().removeprefix("np.").startswith("log("):
        raise DataError(f"This quantity is for a model of log(y), and {model.formula!r} is not one.")


def _percentage(model: Model, name: str, factor: Callable[[float], float], *more: Mistake) -> Quantity:
    """`factor(b)` is what the response is multiplied by."""
    _require_log(model)
    mistakes = (
        Mistake(
            "gave a factor for a percentage",
            "This is the factor that multiplies the response. A factor of 1.5 is a rise of 50%.",
            factor,
        ),
        Mistake(
            "gave the new level for the percentage change",
            "This is the new value as a percentage of the old one. Give the change, so that no change is 0.",
            lambda b: 100 * factor(b),
        ),
        *more,
    )
    return Quantity(lambda b: 100 * (factor(b) - 1), (coefficient(model, name),), mistakes)


@quantity("06_diagnostics")
def percent_per_unit(model: Model, name: str) -> Quantity:
    """100 (exp(b) - 1): the percentage difference in y for one unit of an unlogged predictor."""
    shortcut = Mistake(
        "read a log coefficient as an exact percentage",
        "This is 100 times the coefficient, a shortcut that only holds near zero. Adding b to log(y) "
        "multiplies y by something: start from that factor.",
        lambda b: 100 * b,
    )
    unchanged = Mistake(
        "gave a log coefficient for a percentage",
        "This is the coefficient itself, a difference in log(y). Turn it into a factor, and that into a "
        "percentage.",
        lambda b: b,
    )
    return _percentage(model, name, np.exp, shortcut, unchanged)


@quantity("06_diagnostics")
def percent_per_ratio(model: Model, name: str, ratio: float) -> Quantity:
    """100 (ratio^b - 1): the percentage difference in y when a logged predictor is `ratio` times as large."""
    mistakes = (
        Mistake(
            "scaled up the 1% rule",
            "This multiplies the coefficient by the percentage. That rule is for changes of about 1%. For a "
            "large one, the coefficient is a power.",
            lambda b: 100 * b * (ratio - 1),
        ),
        Mistake(
            "read a logged predictor as an unlogged one",
            "This is for a rise of 1 in the predictor's *log*, which multiplies the predictor by e. Work out "
            "how far its log moves here.",
            lambda b: 100 * np.expm1(b),
        ),
        *(
            Mistake(
                "did not take the log of the ratio",
                f"This adds {step:g} to the predictor's log. Multiplying the predictor by {ratio:g} adds the "
                "*log* of that ratio.",
                lambda b, step=step: 100 * np.expm1(b * step),
            )
            for step in (ratio - 1, ratio)
        ),
        Mistake(
            "gave a difference of logs for a percentage",
            "This is 100 times the change in log(y). Turn that change into a factor first.",
            lambda b: 100 * b * np.log(ratio),
        ),
    )
    return _percentage(model, name, lambda b: ratio**b, *mistakes)


@quantity("06_diagnostics")
def unlogged_predictions(model: Model, on: str = "test") -> Quantity:
    """exp(prediction) for each row, with no correction towards the mean."""
    _require_log(model)
    mistakes = (
        Mistake(
            "left predictions on the log scale",
            "The predictions here are still logs. Bring them back to the response's units with `np.exp`.",
            lambda logs: logs,
        ),
        Mistake(
            "undid a natural log with a power of ten",
            "This raises 10 to the prediction. In a formula `log` is the natural log, which `np.exp` undoes.",
            lambda logs: 10**logs,
        ),
        Mistake(
            "applied a smearing factor unasked",
            "The predictions here are multiplied by the smearing factor. This question wants them without.",
            lambda logs: np.exp(logs) * smearing_factor(model).value,
        ),
    )
    return Quantity(np.exp, (predictions(model, on),), mistakes)


@quantity("06_diagnostics")
def unlogged_errors(model: Model, on: str = "test") -> Quantity:
    """Actual minus predicted, in the units of y."""
    inputs = (Quantity(np.exp, (actual(model, on),)), unlogged_predictions(model, on))
    return Quantity(lambda y, y_hat: y - y_hat, inputs, (FLIPPED,))


def _wrong_scale(on_log_scale: Quantity) -> tuple[Mistake, ...]:
    return (
        Mistake(
            "left the error on the log scale",
            "This compares logs with logs, so it is not in the response's units. Undo the log on each "
            "prediction first, and compare with the response itself.",
            lambda _: on_log_scale.value,
            "06_diagnostics",
        ),
        Mistake(
            "exponentiated the error, not the predictions",
            "This is exp of the error on the log scale: a ratio, with no units. Undo the log on each "
            "prediction, before you subtract.",
            lambda _: np.exp(on_log_scale.value),
            "06_diagnostics",
        ),
    )


@quantity("06_diagnostics")
def unlogged_mae(model: Model, on: str = "test") -> Quantity:
    """The MAE in the units of y."""
    mistakes = (*_wrong_scale(mae(model, on)), *other_rows(model, on, "unlogged_mae"))
    return mae_of(unlogged_errors(model, on), *mistakes)


@quantity("06_diagnostics")
def unlogged_rmse(model: Model, on: str = "test") -> Quantity:
    """The RMSE in the units of y."""
    mistakes = (*_wrong_scale(rmse(model, on)), *other_rows(model, on, "unlogged_rmse"))
    return rmse_of(unlogged_errors(model, on), *mistakes)


@quantity("06_diagnostics")
def smearing_factor(model: Model) -> Quantity:
    """Duan's mean of exp(e), which takes an unlogged prediction to the mean of y."""
    _require_log(model)
    mistakes = (
        Mistake(
            "averaged the residuals before exp",
            "This is exp of the mean residual, which is 1 for every fit with an intercept. Turn each "
            "residual into a ratio first, and then average.",
            lambda e: np.exp(e.mean()),
        ),
        Mistake(
            "took the smearing factor from the test rows",
            "This uses the test errors. The factor is part of the model, so it comes from the training rows.",
            lambda _: np.exp(errors(model, "test").value).mean(),
        ),
        Mistake(
            "assumed normal errors for the smearing factor",
            "This is exp(σ² / 2), the correction for errors that are normal. The smearing factor assumes no "
            "shape, and works from the residuals themselves.",
            lambda _: np.exp(fit(model).value.sigma ** 2 / 2),
        ),
    )
    return Quantity(lambda e: np.exp(e).mean(), (errors(model),), mistakes)
