"""Residuals and prediction errors, their MAE and RMSE, and the baseline to hold them against."""

import numpy as np
import pandas as pd

from helpers.checks.model import Model, quantity
from helpers.checks.quantities.fitting import actual, predictions
from helpers.checks.quantity import Mistake, Quantity

FLIPPED = Mistake(
    "flipped the residual's sign",
    "The sign is flipped: this is predicted minus actual. Take actual minus predicted, so that a row above "
    "the line is positive.",
    lambda y, y_hat: y_hat - y,
    "01_line",
)
MAE_MISTAKES = (
    *(
        Mistake(
            "let the errors cancel",
            "This averages the errors with their signs, so misses above and below cancel. Take each error's "
            "absolute value first, and then the mean.",
            wrong,
        )
        for wrong in (lambda e: e.mean(), lambda e: -e.mean())
    ),
    Mistake(
        "summed the errors for a mean",
        "This is the sum of the absolute errors, which grows with the number of rows. Take their mean.",
        lambda e: e.abs().sum(),
    ),
    Mistake(
        "gave the RMSE for the MAE",
        "This is the RMSE, which squares the errors. The MAE averages their absolute values.",
        lambda e: np.sqrt((e**2).mean()),
    ),
    Mistake(
        "gave the mean squared error for the MAE",
        "This is the mean squared error. The MAE averages absolute values and squares nothing.",
        lambda e: (e**2).mean(),
    ),
    Mistake(
        "took the median error",
        "This is the median of the absolute errors. The M in MAE is for mean.",
        lambda e: e.abs().median(),
    ),
)
RMSE_MISTAKES = (
    Mistake(
        "left out the RMSE's root",
        "This is the mean squared error, in squared units. Take its square root.",
        lambda e: (e**2).mean(),
    ),
    Mistake(
        "gave the MAE for the RMSE",
        "This is the MAE. For the RMSE, square the errors, average them, and only then take the root.",
        lambda e: e.abs().mean(),
    ),
    Mistake(
        "summed the squares under the RMSE's root",
        "This is the root of the sum of squares. Divide by the number of rows before taking the root.",
        lambda e: np.sqrt((e**2).sum()),
    ),
    Mistake(
        "gave the errors' standard deviation for the RMSE",
        "This is the errors' standard deviation, which forgives any bias that they share. The RMSE measures "
        "them from zero, and divides by n.",
        lambda e: e.std(),
    ),
)


def mae_of(errors: Quantity, *more: Mistake) -> Quantity:
    return Quantity(lambda e: e.abs().mean(), (errors,), (*more, *MAE_MISTAKES), "02_validation")


def rmse_of(errors: Quantity, *more: Mistake) -> Quantity:
    return Quantity(lambda e: np.sqrt((e**2).mean()), (errors,), (*more, *RMSE_MISTAKES), "03_predictors")


def other_rows(model: Model, on: str, measure: str) -> tuple[Mistake, ...]:
    if model.sample.fraction is None or on == "all":
        return ()
    if on == "test":
        return (
            Mistake(
                "gave the training error for the test error",
                "This is the error on the training rows, which the model has seen. Score the test rows.",
                lambda _: getattr(model, measure)("train").value,
                "02_validation",
            ),
        )
    return (
        Mistake(
            "gave the test error for the training error",
            "This is the error on the test rows. The question asks about the training rows.",
            lambda _: getattr(model, measure)("test").value,
            "02_validation",
        ),
    )


@quantity("01_line")
def errors(model: Model, on: str = "train") -> Quantity:
    """Actual minus predicted for each row: on the training rows, the residuals."""
    unsigned = Mistake(
        "dropped the residuals' signs",
        "These are absolute values. Keep the signs here: they say which rows are above the line.",
        lambda y, y_hat: (y - y_hat).abs(),
    )
    fitted = Mistake(
        "gave predictions for residuals",
        "These are the predictions. An error is what is left: actual minus predicted.",
        lambda _, y_hat: y_hat,
    )
    inputs = (actual(model, on), predictions(model, on))
    return Quantity(lambda y, y_hat: y - y_hat, inputs, (FLIPPED, unsigned, fitted))


@quantity("01_line")
def furthest_row(model: Model, on: str = "train") -> Quantity:
    """The label of the row with the largest error, of either sign."""
    mistakes = (
        Mistake(
            "looked at one side of the line only",
            "That row is the furthest on its own side of the line, but one on the other side is further.",
            lambda e, _: str(e.idxmin() if e.max() > -e.min() else e.idxmax()),
        ),
        Mistake(
            "gave a position for a label",
            "That is the row's position. The question asks for its label, which `idxmax` gives.",
            lambda e, _: str(e.abs().argmax()),
        ),
        Mistake(
            "took the largest response for the largest residual",
            "That row has the largest response. A residual is measured from the line, not from the axis.",
            lambda _, y: str(y.idxmax()),
        ),
    )
    return Quantity(lambda e, _: str(e.abs().idxmax()), (errors(model, on), actual(model, on)), mistakes)


@quantity("02_validation")
def most_underpredicted(model: Model, on: str, first: int) -> Quantity:
    """Among the `first` rows, the label of the one whose prediction is furthest below its actual value."""
    mistake = Mistake(
        "exchanged underpredicted and overpredicted",
        "That row's prediction is too high: it is overpredicted. Look for one that is too low.",
        lambda e: str(e.head(first).idxmin()),
    )
    return Quantity(lambda e: str(e.head(first).idxmax()), (errors(model, on),), (mistake,))


@quantity("02_validation")
def mae(model: Model, on: str = "train") -> Quantity:
    """The mean absolute error."""
    return mae_of(errors(model, on), *other_rows(model, on, "mae"))


@quantity("03_predictors")
def rmse(model: Model, on: str = "train") -> Quantity:
    """The root mean squared error."""
    return rmse_of(errors(model, on), *other_rows(model, on, "rmse"))


@quantity("02_validation")
def share_within(model: Model, distance: float, on: str = "test") -> Quantity:
    """The share of rows, from 0 to 1, whose prediction is off by `distance` or less."""
    mistakes = (
        Mistake(
            "compared signed errors with a limit",
            "This counts every negative error as small, however large it is. Compare absolute errors.",
            lambda e: (e <= distance).mean(),
        ),
        Mistake(
            "gave a count for a share",
            "This is the number of such rows. Divide it by the number of rows.",
            lambda e: (e.abs() <= distance).sum(),
        ),
        Mistake(
            "counted the misses for the hits",
            "This is the share of rows that miss by more than the limit. Turn the comparison round.",
            lambda e: (e.abs() > distance).mean(),
        ),
    )
    return Quantity(lambda e: (e.abs() <= distance).mean(), (errors(model, on),), mistakes)


@quantity("02_validation")
def baseline(model: Model) -> Quantity:
    """The training mean of the response: the prediction that uses no predictor."""

    def mean_of(part: str) -> float:
        return actual(model, part).value.mean()

    mistakes = (
        Mistake(
            "used the test mean for the baseline",
            "This uses the mean of the test rows. A baseline may only use what was known in training.",
            lambda _: mean_of("test"),
        ),
        Mistake(
            "used the mean of all rows for the baseline",
            "This uses the mean of all the rows, so the test rows leak in. Use the training rows' mean.",
            lambda _: mean_of("all"),
        ),
    )
    return Quantity(pd.Series.mean, (actual(model, "train"),), mistakes)


@quantity("02_validation")
def baseline_errors(model: Model, on: str = "test") -> Quantity:
    """Each row's actual value minus the training mean."""
    return Quantity(lambda y, mean: y - mean, (actual(model, on), baseline(model)), (FLIPPED,))


@quantity("02_validation")
def baseline_mae(model: Model, on: str = "test") -> Quantity:
    """The MAE of predicting the training mean for every row."""
    return mae_of(baseline_errors(model, on), *other_rows(model, on, "baseline_mae"))


@quantity("03_predictors")
def baseline_rmse(model: Model, on: str = "test") -> Quantity:
    """The RMSE of predicting the training mean for every row."""
    return rmse_of(baseline_errors(model, on), *other_rows(model, on, "baseline_rmse"))


@quantity("02_validation")
def improvement(model: Model, on: str = "test") -> Quantity:
    """The share of the baseline's MAE that the model removes."""
    mistakes = (
        Mistake(
            "gave the share of error left for the share removed",
            "This is the share of the baseline's error that is left. Give the share removed.",
            lambda own, base: own / base,
        ),
        Mistake(
            "gave a difference for a share",
            "This is the difference, in the response's units. Divide it by the baseline's error.",
            lambda own, base: base - own,
        ),
        Mistake(
            "divided by the model's error",
            "This divides by the model's error. The starting point is the baseline's error.",
            lambda own, base: (base - own) / own,
        ),
    )
    return Quantity(lambda own, base: 1 - own / base, (mae(model, on), baseline_mae(model, on)), mistakes)
