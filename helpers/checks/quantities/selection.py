"""Collinearity, comparisons between models, and choosing predictors on the training rows."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from helpers.checks.model import Model, quantity
from helpers.checks.quantities.errors import baseline_rmse, rmse_of
from helpers.checks.quantities.fitting import INTERCEPT, fit
from helpers.checks.quantity import Mistake, Quantity, as_shown
from helpers.ols import Fit, lm
from helpers.validation import cross_validate, rmse


def _inflation(columns: pd.DataFrame) -> pd.Series:
    """Each column's 1 / (1 - R²) on the others: the diagonal of the inverse correlation matrix."""
    correlations = np.atleast_2d(np.corrcoef(columns, rowvar=False))
    return pd.Series(np.diag(np.linalg.inv(correlations)), columns.columns)


@quantity("09_selection")
def predictor_columns(model: Model) -> Quantity:
    """The design matrix without its intercept, as an argument for a student's function."""
    return Quantity(lambda fit: fit.design_matrix().drop(columns=INTERCEPT), (fit(model),))


@quantity("09_selection")
def vifs(model: Model) -> Quantity:
    """The variance inflation factor of each column of the design matrix."""

    def whole_table(*without: str) -> Mistake:
        def inflation(X: pd.DataFrame, _: Fit) -> pd.Series:
            return _inflation(model.rows().value.select_dtypes("number").drop(columns=[*without]))[X.columns]

        return Mistake(
            "let other columns into the VIF",
            "This regresses on columns of your training rows that are not among the predictors. A dot in a "
            "formula takes every other column of the table that you give to `lm`.",
            inflation,
        )

    mistakes = (
        Mistake(
            "gave R² for the VIF",
            "This is the R² of the right regression. One step remains, to turn it into a VIF.",
            lambda X, _: 1 - 1 / _inflation(X),
        ),
        Mistake(
            "gave the root of the VIF",
            "This is the factor for the standard error. The VIF is the factor for the variance.",
            lambda X, _: np.sqrt(_inflation(X)),
        ),
        Mistake(
            "gave the tolerance for the VIF",
            "This is 1 - R², the share of the predictor that is its own. The VIF grows as that shrinks.",
            lambda X, _: 1 / _inflation(X),
        ),
        Mistake(
            "squared R² in the VIF",
            "This squares R², which is already a square. Use it as the summary gives it.",
            lambda X, _: 1 / (1 - (1 - 1 / _inflation(X)) ** 2),
        ),
        Mistake(
            "used adjusted R² in the VIF",
            "This uses the adjusted R². The VIF uses the plain one.",
            lambda X, fit: _inflation(X) * (fit.df_residual + 1) / (fit.n - 1),
        ),
        Mistake(
            "used the response's R² in the VIF",
            "This uses the R² of the model itself. The VIF asks how well the *other predictors* predict this "
            "one, so it needs a regression of its own.",
            lambda X, fit: pd.Series(1 / (1 - fit.summary().r_squared), X.columns),
        ),
        Mistake(
            "let the response into the VIF",
            "This has the response among the other predictors. Collinearity is about the predictors alone.",
            lambda X, fit: _inflation(X.join(fit.actual()))[X.columns],
        ),
        whole_table(),
        whole_table(_response(model)),
    )
    return Quantity(lambda X, _: _inflation(X), (predictor_columns(model), fit(model)), mistakes)


@quantity("09_selection")
def vif(model: Model, name: str) -> Quantity:
    """One predictor's variance inflation factor."""
    return vifs(model)[name]


@quantity("09_selection")
def weakest_predictor(model: Model) -> Quantity:
    """The name of the coefficient with the largest p-value, the intercept apart."""

    def table(fit: Fit) -> pd.DataFrame:
        return fit.coefficients().drop(INTERCEPT, errors="ignore")

    mistakes = (
        Mistake(
            "judged a predictor by its coefficient's size",
            "That predictor has the smallest coefficient, but a coefficient's size depends on its units. "
            "Measure each against its own standard error.",
            lambda fit: table(fit)["Estimate"].abs().idxmin(),
        ),
        Mistake(
            "took the smallest p-value for the weakest",
            "That predictor has the smallest p-value, so the evidence for it is the strongest.",
            lambda fit: table(fit)["t value"].abs().idxmax(),
        ),
        Mistake(
            "picked the second weakest predictor",
            "Another predictor has a larger p-value still. Mind that 2e-07 means 0.0000002.",
            lambda fit: table(fit)["t value"].abs().nsmallest(2).index[-1],
        ),
        Mistake(
            "took the intercept for a predictor",
            "The intercept is not a predictor, and stays whatever its p-value. Compare the other rows.",
            lambda _: INTERCEPT,
        ),
    )
    return Quantity(lambda fit: table(fit)["t value"].abs().idxmin(), (as_shown(fit(model)),), mistakes)


def _pair(model: Model, other: str) -> tuple[Quantity, Quantity]:
    """The fits of `other` and of the model. Both hang on the same rows, so wrong rows move both."""
    return (
        Quantity(lambda rows: lm(other, rows), (model.rows(),)),
        Quantity(lambda rows: lm(model.formula, rows), (model.rows(),)),
    )


@quantity("09_selection")
def nested_f(model: Model, smaller: str) -> Quantity:
    """F for the terms that the model has and the formula `smaller` lacks."""

    def gain(small: Fit, big: Fit) -> float:
        return (small.sse - big.sse) / (big.rank - small.rank)

    def wrong_df(df: Callable[[Fit], int]) -> Mistake:
        return Mistake(
            "miscounted the residual degrees of freedom in a nested F",
            "The bigger model's SSE is divided by the wrong count. From the number of rows, take one for "
            "each coefficient, the intercept too.",
            lambda small, big: gain(small, big) / (big.sse / df(big)),
        )

    mistakes = (
        wrong_df(lambda big: big.n),
        wrong_df(lambda big: big.df_residual + 1),
        Mistake(
            "left the brackets out of a nested F",
            "This divides by the SSE and then by its degrees of freedom. Put brackets round the bottom of "
            "the fraction.",
            lambda small, big: gain(small, big) / big.sse / big.df_residual,
        ),
        Mistake(
            "left the degrees of freedom out of a nested F",
            "This is the fall in SSE over the SSE that is left. Divide each by its degrees of freedom first.",
            lambda small, big: (small.sse - big.sse) / big.sse,
        ),
        Mistake(
            "did not divide by the number of added terms",
            "The top of this fraction is the whole fall in SSE. Take the fall *per added coefficient*.",
            lambda small, big: (small.sse - big.sse) / big.sigma**2,
        ),
        Mistake(
            "took the noise from the smaller model",
            "The bottom of this fraction comes from the smaller model, whose residuals still hold whatever "
            "the added terms explain. Estimate the noise from the bigger model.",
            lambda small, big: gain(small, big) / small.sigma**2,
        ),
        Mistake(
            "gave the overall F for a nested F",
            "This is the F at the foot of the summary, which tests all the predictors against none. Test "
            "only those that the bigger model adds.",
            lambda _, big: big.summary().f_statistic,
        ),
    )
    return Quantity(lambda small, big: gain(small, big) / big.sigma**2, _pair(model, smaller), mistakes)


@quantity("09_selection")
def nested_p(model: Model, smaller: str) -> Quantity:
    """The p-value of `nested_f`."""

    def lower_tail(df: Callable[[Fit, Fit], int]) -> Mistake:
        return Mistake(
            "took the lower tail of a nested F",
            "This is the area to the left of F. Useful terms make F large, so the evidence is on the right.",
            lambda f, small, big: special.fdtr(df(small, big), big.df_residual, f),
        )

    mistakes = (
        lower_tail(lambda small, big: big.rank - small.rank),
        lower_tail(lambda _, big: big.rank - 1),
        Mistake(
            "exchanged a nested F's degrees of freedom",
            "The two degrees of freedom are the wrong way round. The first is for the top of the fraction.",
            lambda f, small, big: special.fdtrc(big.df_residual, big.rank - small.rank, f),
        ),
        Mistake(
            "counted every predictor in a nested F's degrees of freedom",
            "The first degrees of freedom here count all the bigger model's predictors. Count only the "
            "coefficients that are being tested.",
            lambda f, _, big: special.fdtrc(big.rank - 1, big.df_residual, f),
        ),
        Mistake(
            "took a nested F's degrees of freedom from the smaller model",
            "The second degrees of freedom here are the smaller model's. They belong to the bottom of the "
            "fraction, which comes from the bigger model.",
            lambda f, small, big: special.fdtrc(big.rank - small.rank, small.df_residual, f),
        ),
    )
    return Quantity(
        lambda f, small, big: special.fdtrc(big.rank - small.rank, big.df_residual, f),
        (nested_f(model, smaller), *_pair(model, smaller)),
        mistakes,
    )


@quantity("09_selection")
def aic_change(model: Model, start: str) -> Quantity:
    """The model's AIC minus that of the formula `start`."""
    mistakes = (
        Mistake(
            "subtracted the AICs the other way round",
            "The sign is reversed. Take the new model's AIC minus the old one's, so that better is negative.",
            lambda old, new: old.aic - new.aic,
        ),
        Mistake(
            "left out the AIC's penalty",
            "This is the change in fit alone, which always favours the bigger model. Add the charge for each "
            "extra coefficient.",
            lambda old, new: new.aic - old.aic - 2 * (new.rank - old.rank),
        ),
        Mistake(
            "gave BIC for AIC",
            "This is the change in BIC, which charges log(n) for each coefficient. AIC charges less.",
            lambda old, new: new.bic - old.bic,
        ),
    )
    return Quantity(lambda old, new: new.aic - old.aic, _pair(model, start), mistakes)


def _response(model: Model) -> str:
    return model.formula.partition("~")[0].strip()


@quantity("09_selection")
def most_correlated(model: Model, count: int) -> Quantity:
    """The names of the `count` numeric columns most strongly correlated with the response, a column."""

    def correlations(rows: pd.DataFrame) -> pd.Series:
        numbers = rows.select_dtypes("number")
        centred = (numbers - numbers.mean()).to_numpy()
        unit = centred / np.linalg.norm(centred, axis=0)
        y = unit[:, numbers.columns.get_loc(_response(model))]
        return pd.Series(y @ unit, numbers.columns).drop(_response(model))

    def largest(values: pd.Series, count: int = count) -> set[str]:
        return set(values.nlargest(count).index)

    mistakes = (
        Mistake(
            "ranked correlations with their signs",
            "These have the largest *positive* correlations. A negative one is as useful, so rank by size.",
            lambda rows: largest(correlations(rows)),
        ),
        Mistake(
            "ranked signed correlations on all the rows",
            "These have the largest *positive* correlations over *all* the rows. The test rows must have no "
            "say, and a negative correlation is as useful as a positive one.",
            lambda _: largest(correlations(model.rows("all").value)),
        ),
        Mistake(
            "chose the response as its own predictor",
            "The response is in this list, since it is perfectly correlated with itself. Drop it first.",
            lambda rows: {_response(model), *largest(correlations(rows).abs(), count - 1)},
        ),
    )
    return Quantity(lambda rows: largest(correlations(rows).abs()), (model.rows(),), mistakes)


@quantity("09_selection")
def best_by_loo(model: Model, formulas: Sequence[str]) -> Quantity:
    """Of `formulas`, the one with the lowest leave-one-out RMSE on the training rows."""

    def lowest_on(rows: pd.DataFrame, train: pd.DataFrame) -> str:
        fits = {formula: lm(formula, train) for formula in formulas}
        return min(fits, key=lambda formula: rmse(fits[formula].actual(rows), fits[formula].predict(rows)))

    mistakes = (
        Mistake(
            "chose a model by its training error",
            "That model has the lowest error on the rows that it was fitted to, which extra terms can only "
            "lower. Score each row from a fit that left it out.",
            lambda parts: lowest_on(parts["train"], parts["train"]),
        ),
        Mistake(
            "chose a model by its test error",
            "That model does best on the test rows, and they must have no say in the choice. Compare the "
            "candidates within the training rows.",
            lambda parts: lowest_on(parts["test"], parts["train"]),
        ),
    )
    return Quantity(
        lambda parts: min(formulas, key=lambda formula: cross_validate(formula, parts["train"], "loo").rmse),
        (model.sample.parts,),
        mistakes,
    )


@quantity("09_selection")
def selected_rmse(model: Model, choice: Quantity) -> Quantity:
    """The test RMSE of what was chosen: `choice` gives a formula, or the names of predictors."""

    def formula(chosen: str | Iterable[Any]) -> str:
        if isinstance(chosen, str):
            return chosen
        return f"{_response(model)} ~ {' + '.join(sorted(f'`{name}`' for name in chosen))}"

    def errors(chosen: str | Iterable[Any], train: pd.DataFrame, scored: pd.DataFrame) -> pd.Series:
        fitted = lm(formula(chosen), train)
        return fitted.actual(scored) - fitted.predict(scored)

    mistake = Mistake(
        "gave the training error for the test error",
        "This is the error on the training rows, which chose the model and fitted it. Score the test rows.",
        lambda chosen, train, _: errors(chosen, train, train),
    )
    # Rows of its own, so that fitting to the wrong rows is told apart from choosing on them.
    train = Quantity(model.rows().formula, model.rows().inputs, model.rows().mistakes)
    score = rmse_of(Quantity(errors, (choice, train, model.rows("test")), (mistake,), "09_selection"))
    other_scores = (
        Mistake(
            "gave the cross-validated error for the test error",
            "This is the leave-one-out RMSE. The same rows made the choice, so it flatters the model. Score "
            "the test rows.",
            lambda _: cross_validate(formula(choice.value), train.value, "loo").rmse,
        ),
        Mistake(
            "gave the baseline's error for the chosen model's",
            "This is the baseline's RMSE. Keep it for comparison, and give the model's.",
            lambda _: baseline_rmse(model).value,
        ),
    )
    return Quantity(lambda value: value, (score,), other_scores)
