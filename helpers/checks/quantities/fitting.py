"""A model's fit, coefficients and predictions."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.checks.model import Model, quantity
from helpers.checks.quantity import Mistake, Quantity, constant
from helpers.checks.samples import Parts, wrong_training_rows
from helpers.ols import Fit, lm
from helpers.ols.syntax import names_in

INTERCEPT = "(Intercept)"
SQUARE = re.compile(r"\bI\((\w+\^2)\)")


@quantity("01_line")
def fit(model: Model) -> Quantity:
    """The `Fit` to the training rows. Other quantities build on it, and inherit its mistakes."""
    formula = model.formula

    def right(train: pd.DataFrame, _: Parts) -> Fit:
        return lm(formula, train)

    mistakes = [
        Mistake(
            "swapped x and y",
            "This comes from the line with the response and the predictor swapped. The response, the thing "
            "you predict, is y, and goes on the left of the `~` in a formula.",
            lambda train, _: _swapped(lm(formula, train), train),
        ),
        Mistake(
            "left out the intercept",
            "This comes from a model without an intercept, which is forced through the origin. By hand, "
            "subtract the means first. In a formula, drop any `- 1` or `0 +`. With statsmodels' `OLS` or "
            "NumPy, add a column of ones.",
            lambda train, _: lm(f"{formula} - 1", train),
        ),
        Mistake(
            "coded a category as a number",
            "This treats a category as a number, which forces its levels into equal steps. Give each level "
            "its own coefficient, with `factor()`.",
            lambda train, _: _category_as_number(formula, train),
            "03_predictors",
        ),
        *_other_references(formula),
    ]
    if SQUARE.search(formula):
        mistakes.append(
            Mistake(
                "lost the squared term",
                "This comes from a model with no squared term. In a formula a bare `x^2` is just `x`, so "
                "the square has to go inside `I()`.",
                lambda train, _: lm(SQUARE.sub(r"\1", formula), train),
                "03_predictors",
            )
        )
    if model.sample.fraction is not None:
        mistakes += wrong_training_rows(lambda _, parts, part: lm(formula, parts[part]))
    return Quantity(right, (model.rows("train"), model.sample.parts), tuple(mistakes))


def _swapped(right: Fit, train: pd.DataFrame) -> Fit:
    ((predictor,),) = right.problem.design.formula.terms
    return lm(f"{predictor} ~ {right.response}", train)


def _category_as_number(formula: str, train: pd.DataFrame) -> Fit:
    if "factor(" in formula:
        return lm(formula.replace("as.factor(", "(").replace("factor(", "("), train)
    name = next(iter(lm(formula, train).problem.design.levels), "")
    return lm(formula.replace(name, f"as.numeric(factor({name}))") if name in train else formula, train)


def _other_references(formula: str) -> Iterator[Mistake]:
    def with_reference(factor: int, level: int) -> Callable[[pd.DataFrame, Parts], Fit]:
        def refit(train: pd.DataFrame, _: Parts) -> Fit:
            design = lm(formula, train).problem.design
            name = list(design.levels)[factor]
            (column,) = names_in(design.formula.variables[name])
            values = pd.Categorical(train[column]).remove_unused_categories()
            order = [values.categories[level], *values.categories.delete(level)]
            return lm(formula, train.assign(**{column: values.reorder_categories(order)}))

        return refit

    for factor, level in ((0, 1), (0, 2), (1, 1), (1, 2)):
        yield Mistake(
            "used another reference level",
            "This is measured from another reference level than the question's. The model is the same, but "
            "its coefficients answer a different comparison.",
            with_reference(factor, level),
            "03_predictors",
        )


@quantity("01_line")
def coefficients(model: Model) -> Quantity:
    """All the coefficients, the intercept first."""
    return Quantity(lambda fit: fit.coef, (fit(model),))


@quantity("01_line")
def coefficient(model: Model, name: str) -> Quantity:
    """One coefficient, by its name in R."""
    return Quantity(lambda b: b[name], (coefficients(model),), part_of=(coefficients(model), name))


@quantity("01_line")
def slope(model: Model) -> Quantity:
    """The slope of a model with one predictor."""
    mistakes = (
        Mistake(
            "gave the intercept for the slope",
            "This is the intercept. The slope is the coefficient that carries the predictor's name.",
            lambda b, _: b[INTERCEPT],
        ),
        Mistake(
            "gave the correlation for the slope",
            "This is the correlation, which has no units. The slope is in units of y for each unit of x.",
            lambda _, fit: np.corrcoef(fit.problem.X[:, -1], fit.problem.y)[0, 1],
        ),
        Mistake(
            "inverted the slope of the other line",
            "This is one over the slope of the line in the other direction. That line makes the errors in "
            "the other variable small, so it is a different line. Fit this one afresh.",
            lambda b, fit: b.iloc[-1] / fit.summary().r_squared,
        ),
        Mistake(
            "mixed n and n - 1",
            "The covariance and the variance here are divided by different counts. `np.cov` and pandas "
            "divide by n - 1 and `np.var` by n. Use the two sums, and the counts cancel.",
            lambda b, fit: b.iloc[-1] * fit.n / (fit.n - 1),
        ),
    )
    b = coefficients(model)
    return Quantity(lambda b, _: b.iloc[-1], (b, fit(model)), mistakes, part_of=(b, b.value.index[-1]))


@quantity("01_line")
def intercept(model: Model) -> Quantity:
    """The intercept of a model with one predictor: ȳ - slope × x̄."""

    def means(fit: Fit) -> tuple[float, float]:
        return fit.problem.X[:, -1].mean(), fit.problem.y.mean()

    mistakes = (
        Mistake(
            "gave the mean of y for the intercept",
            "This is the mean of the response: the line's level at the *mean* of x. The intercept is its "
            "level at x = 0.",
            lambda _, fit: means(fit)[1],
        ),
        Mistake(
            "added slope × mean to get the intercept",
            "This adds slope × mean(x) to mean(y). Going from the mean of x back to zero takes it away.",
            lambda b, fit: means(fit)[1] + b * means(fit)[0],
        ),
        Mistake(
            "exchanged the means in the intercept",
            "The two means have changed places. The slope is in units of y for each unit of x, so it "
            "multiplies the mean of x.",
            lambda b, fit: means(fit)[0] - b * means(fit)[1],
        ),
        Mistake(
            "gave the slope for the intercept",
            "This is the slope. The intercept is the coefficient named `(Intercept)`.",
            lambda b, _: b,
        ),
    )
    return Quantity(
        lambda b, fit: means(fit)[1] - b * means(fit)[0],
        (slope(model), fit(model)),
        mistakes,
        part_of=(coefficients(model), INTERCEPT),
    )


@quantity("01_line")
def line(model: Model) -> Quantity:
    """The pair (intercept, slope)."""
    mistake = Mistake(
        "gave the slope before the intercept",
        "These are the right two numbers in the other order. The intercept comes first.",
        lambda a, b: np.array([b, a]),
    )
    return Quantity(
        lambda a, b: pd.Series({INTERCEPT: a, "slope": b}), (intercept(model), slope(model)), (mistake,)
    )


@quantity("01_line")
def change(model: Model, by: float) -> Quantity:
    """The difference in the prediction between two rows whose one predictor differs by `by`."""
    mistakes = (
        Mistake(
            "added the intercept to a difference",
            "This includes the intercept. Both predictions have it, so it cancels from their difference.",
            lambda b, a: a + b * by,
        ),
        Mistake(
            "gave the change for one unit",
            f"This is the change for one unit of the predictor. The question asks about {by:g}.",
            lambda b, _: b,
        ),
    )
    return Quantity(lambda b, _: b * by, (slope(model), intercept(model)), mistakes)


@quantity("01_line")
def column(model: Model, name: str, on: str = "train") -> Quantity:
    """One column of the rows, as an argument for a student's function."""
    return Quantity(lambda rows: rows[name], (model.rows(on),))


@quantity("01_line")
def actual(model: Model, on: str = "train") -> Quantity:
    """The response, on the formula's scale."""
    return Quantity(lambda fit, rows: fit.actual(rows), (fit(model), model.rows(on)))


def rounded(formula: Callable[..., Any], decimals: int) -> Mistake:
    """Computing `formula`, whose first input is the coefficients, after rounding them."""
    return Mistake(
        "rounded the coefficients before predicting",
        "This was computed from rounded coefficients. A small change in a slope is multiplied by a "
        "large x. Keep every digit, and round last.",
        lambda b, *others: formula(b.round(decimals), *others),
        is_rounding=True,
    )


def predicted_for(model: Model, rows: Quantity, *more: Mistake) -> Quantity:
    def predict(b: pd.Series, fit: Fit, rows: pd.DataFrame) -> pd.Series:
        X, offset = fit.problem.design.for_new_rows(rows)
        return pd.Series(X @ b.fillna(0).to_numpy() + offset, rows.index)

    forgot = Mistake(
        "predicted without the intercept",
        "This prediction leaves out the intercept. The line is intercept + slope × x.",
        lambda b, fit, rows: predict(b.where(b.index != INTERCEPT, 0), fit, rows),
    )
    mistakes = (*more, forgot, rounded(predict, 1), rounded(predict, 2))
    return Quantity(predict, (coefficients(model), fit(model), rows), mistakes, "01_line")


@quantity("01_line")
def predictions(model: Model, on: str = "train") -> Quantity:
    """The prediction for each row: on the training rows, the fitted values."""
    mistake = Mistake(
        "predicted the training rows, not the test rows",
        "This is for the training rows. Hand the test rows to `predict`.",
        lambda _, fit, rows: fit.fitted,
        "02_validation",
    )
    return predicted_for(model, model.rows(on), *[mistake] * (on == "test"))


@quantity("01_line")
def prediction(model: Model, /, **values: Any) -> Quantity:
    """The prediction for one new row: `prediction(height=180)`."""
    return Quantity(lambda series: series.iloc[0], (predicted_for(model, constant(pd.DataFrame([values]))),))
