"""What the other models refuse, and how validation treats them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, stats
from sklearn import linear_model, metrics

from helpers import (
    bootstrap,
    brier,
    calibration,
    cross_validate,
    glm,
    lasso,
    lm,
    load,
    log_loss,
    plots,
    repeated_splits,
    ridge,
    split,
    step,
    train_test_table,
)
from helpers.errors import HeldOutError

BODIES = load("bodies")
LINE = pd.DataFrame({"x": range(8), "y": [0, 0, 0, 0, 1, 1, 1, 1]})
RARE = BODIES.assign(club=np.where((BODIES.sex == BODIES.sex[0]) & (BODIES.index < 3), "yes", "no"))
FITS = {
    "glm": lambda rows: glm("sex ~ height + weight", rows, "binomial"),
    "poisson": lambda rows: glm("age ~ ns(waist, 3)", rows, "poisson"),
    "ridge": lambda rows: ridge("age ~ .", rows),
    "lasso": lambda rows: lasso("age ~ waist + hip + thigh", rows, folds=3),
    "step": lambda rows: step(lm("age ~ .", rows)),
}


def noise(rows, columns, seed):
    return pd.DataFrame(np.random.RandomState(seed).normal(size=(rows, columns))).add_prefix("x")


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: glm("y ~ x", LINE, "binomial"), "y can be predicted perfectly in 8 of the 8"),
        (lambda: glm("y ~ x", LINE.replace({"x": {4: 3}}), "binomial"), "in 6 of the 8 rows"),
        (lambda: glm("sex ~ age + club", RARE, "binomial"), "in 3 of the 507 rows, such as row 0, from club"),
        (lambda: glm("y ~ I(x > 2)", LINE, "poisson"), "separation"),
        (lambda: glm("y ~ x + offset(1000 * x^2)", LINE.assign(y=[5, 1] * 4), "poisson"), "does not settle"),
        (lambda: glm("weight ~ age", BODIES, "binomial"), r"I\(weight > 68.2\)"),
        (lambda: glm("I(y + 1) ~ x", LINE, "binomial"), "== 2"),
        (lambda: glm("species ~ year", load("penguins"), "binomial"), "two outcomes"),
        (lambda: glm("I(y / 3) ~ x", LINE, "binomial"), "number of trials"),
        (lambda: glm("I(x > 9) ~ y", LINE, "binomial"), "both outcomes"),
        (lambda: glm("weight ~ age", BODIES, "poisson"), "is a count"),
        (lambda: glm("sex ~ age", BODIES), 'family="binomial"'),
        (lambda: glm("cbind(y, x) ~ x", LINE, "binomial"), "weights='n'"),
        (lambda: bootstrap(glm("y ~ x", LINE.replace({"x": {4: 2}}), "binomial"), 20), "draws could be used"),
        (lambda: lasso("y ~ x", LINE, penalty=-1), "0 or more"),
        (lambda: ridge("y ~ x", LINE, alpha=1), "penalty="),
        (lambda: ridge("y ~ 0 + x", LINE, 1), "with an intercept"),
        (lambda: step(lm("x0 ~ .", noise(5, 9, 0))), "fits every row exactly"),
        (lambda: step(lm("y ~ 1", LINE), "y ~ ."), "a dot means"),
        (lambda: lm("y ~ bs(x, knots = 9)", LINE), "between the boundary knots"),
        (lambda: lm("y ~ bs(x, df = 2)", LINE), "from 3 to 8"),
        (lambda: lm("y ~ x", LINE).box_cox(), "positive response"),
        (lambda: lm("y ~ x", LINE).vcov(cluster=[1] * 8), "one cluster"),
        (lambda: log_loss(LINE.y, LINE.x), "log odds or percentages"),
        (lambda: log_loss(BODIES.sex, 0.5), "fit.actual"),
    ],
)
def test_a_refusal_says_what_to_do(call, message):
    with pytest.raises(HeldOutError, match=message):
        call()


@pytest.mark.parametrize("kind", FITS)
def test_each_fold_gets_a_fit_of_its_own(kind):
    rows = BODIES[::4]
    fit = pickle.loads(pickle.dumps(FITS[kind](rows)))
    table = cross_validate(fit, rows, 3).table
    for fold, part in table.groupby("fold"):
        fresh = FITS[kind](rows[table.fold != fold])
        assert part.predicted.tolist() == approx(fresh.predict(rows.loc[part.index]).tolist())
    assert fit.predict().tolist() == approx(fit.predict_with(fit.coef, rows).tolist())
    assert fit.call in fit.summary()._repr_html_() and fit.summary().explain().lines
    assert bootstrap(fit, 3).columns.equals(fit.coef.index)


def test_probabilities_are_scored_as_scikit_learn_scores_them():
    train, test = split(BODIES, 0.8, seed=1)
    fit = FITS["glm"](train)
    y, p, rate = test.sex == fit.problem.outcomes[1], fit.predict(test), fit.actual().mean()
    expected = [
        each(y, guess) for each in (metrics.log_loss, metrics.brier_score_loss) for guess in (p, 0 * p + rate)
    ]
    assert train_test_table(fit, test).loc["test"].tolist()[1:] == approx(expected)
    assert repeated_splits(fit, BODIES, repeats=1).iloc[0].tolist() == approx(expected)
    assert (log_loss(y, p), brier(y, p)) == approx(expected[::2])
    bins = pd.DataFrame({"p": p, "y": y}).groupby(pd.qcut(p, 4), observed=True).mean()
    assert calibration(y, p, 4)[["predicted", "observed"]].to_numpy() == approx(bins.to_numpy())
    assert "log loss" in repr(cross_validate(fit, train)) and len(cross_validate(fit, train).by_fold) == 5


@given(st.integers(6, 40), st.integers(2, 25), st.floats(0.01, 1), st.integers(0, 99))
def test_the_lasso_and_ridge_are_at_their_minimum(rows, columns, penalty, seed):
    data = noise(rows, columns, seed) * 10 ** np.linspace(0, 4, columns)
    Z = ((data - data.mean()) / data.std(ddof=0)).drop(columns="x0")
    fit = lasso("x0 ~ .", data, penalty)
    pull, b = Z.T @ fit.residuals / rows, fit.standardised_coef
    assert (pull.abs() <= penalty + 1e-6).all()
    assert pull[b != 0].tolist() == approx((penalty * np.sign(b[b != 0])).tolist(), abs=1e-6)
    theirs = linear_model.Ridge(rows * penalty / data.x0.std(ddof=0)).fit(Z, data.x0)
    assert ridge("x0 ~ .", data, penalty).fitted.tolist() == approx(theirs.predict(Z).tolist())


def test_ridge_by_leave_one_out_is_ridgecv():
    data, grid = BODIES.drop(columns="sex"), np.geomspace(10, 0.001, 20)
    Z = ((data - data.mean()) / data.std(ddof=0)).drop(columns="age")
    theirs = linear_model.RidgeCV(len(Z) * grid / data.age.std(ddof=0), store_cv_results=True).fit(
        Z, data.age
    )
    assert ridge("age ~ .", data, grid, folds="loo").cv["MSE"].tolist() == approx(theirs.cv_results_.mean(0))


def test_the_bootstrap_of_any_statistic_and_of_groups():
    sleep = load("sleep")
    fit, generator = lm("reaction ~ days", sleep), np.random.RandomState(1)
    people = [part for _, part in sleep.groupby("subject", sort=False, observed=True)]
    draws = [pd.concat([people[at] for at in generator.randint(18, size=18)]) for _ in range(5)]
    slopes = [np.polyfit(each.days, each.reaction, 1)[0] for each in draws]
    assert bootstrap(fit, 5, group="subject")["days"].tolist() == approx(slopes)
    assert bootstrap(fit, 5, group="subject", statistic=lambda f: f.coef["days"]).tolist() == approx(slopes)
    medians = bootstrap(sleep, 5, group="subject", statistic=lambda rows: rows.reaction.median())
    assert medians.tolist() == [each.reaction.median() for each in draws]


def test_the_plots_show_what_they_say():
    fit = lm("weight ~ height + waist + I(waist^2)", BODIES)
    x, y = plots.added_variable(fit, "height").collections[0].get_offsets().T
    assert np.polyfit(x, y, 1)[0] == approx(fit.coef["height"])
    x, y = plots.partial_residuals(fit, "waist").collections[0].get_offsets().T
    assert np.polyfit(x, y, 2)[:2] == approx(fit.coef[["I(waist^2)", "waist"]].tolist())
    power, height = plots.box_cox(fit).lines[0].get_xydata().T
    assert power[height.argmax()] == fit.box_cox().power
    shrunk = FITS["lasso"](BODIES)
    assert [line.get_ydata()[0] for line in plots.coefficient_path(shrunk).lines[:3]] == approx([0, 0, 0])
    penalty, error = plots.penalty_curve(shrunk).lines[0].get_xydata().T
    assert penalty[error.argmin()] == shrunk.penalty
    assert plots.calibration([0, 1, 1, 1], [0.1, 0.3, 0.6, 0.8], bins=2).lines[1].get_ydata().tolist() == [
        0.5,
        1,
    ]


@given(st.integers(0, 999))
def test_a_profile_limit_raises_the_deviance_by_z_squared(seed):
    """On few rows with a strong signal, where the likelihood is far from a parabola."""
    rows = noise(14, 3, seed)
    rows["x1"] = rows.x1**3
    try:
        fit = glm("I(x0 + x1 + x2 > 0) ~ x1 + x2", rows, "binomial")
    except HeldOutError:
        reject()
    X, sign = fit.design_matrix().to_numpy(), 1 - 2 * fit.actual().to_numpy()

    def deviance(others, j, value):
        return 2 * np.logaddexp(0, sign * (X @ np.insert(others, j, value))).sum()

    for (j, _), limit in np.ndenumerate(fit.confint().to_numpy()):
        lowest = optimize.minimize(deviance, np.delete(fit.coef, j), (j, limit), tol=1e-9).fun
        assert lowest - fit.deviance == approx(stats.chi2.ppf(0.95, 1), abs=1e-4)


def test_rows_of_counts_score_as_their_trials_do():
    people = load("titanic")
    counted = people.groupby(["ticket", "sex"], observed=True).survived.agg(survived="mean", n="size")
    whole = glm("survived ~ ticket + sex", people, "binomial")
    short = glm(whole.formula, counted := counted.reset_index(), "binomial", weights="n")
    expected = train_test_table(whole, people).drop(columns="rows")
    assert train_test_table(short, counted).drop(columns="rows").to_numpy() == approx(expected.to_numpy())
    by_class = [
        cross_validate(f.update(". ~ sex"), d, "ticket") for f, d in ((whole, people), (short, counted))
    ]
    assert by_class[0].log_loss == approx(by_class[1].log_loss)


@pytest.mark.parametrize("kind", ["poisson", "lm"])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "start, scope",
    [
        ("y ~ 0 + x", "~ . + g + h"),
        ("y ~ 0 + g + h + x", None),
        ("y ~ g/x + h", "~ . + x"),
        ("y ~ g", "~ g * h * x"),
    ],
)
def test_step_reports_each_models_own_aic_and_only_lowers_it(start, scope, seed, kind, capsys):
    chance = np.random.default_rng(seed)
    rows = pd.DataFrame({"x": chance.normal(size=60), "h": ["p", "q"] * 30, "g": list("abc") * 20})
    rows["y"] = chance.poisson(np.exp(0.2 + rows.x * (0.5 - (rows.g == "a") * seed / 3)))
    fit = lm(start, rows) if kind == "lm" else glm(start, rows, kind)
    step(fit, scope, trace=True)
    told, formulas = zip(
        *(line[4:].split(": ") for line in capsys.readouterr().out.splitlines()), strict=True
    )
    own = np.array([fit.update(formula).aic for formula in formulas])
    # R's `step` leaves a constant out of a linear model's AIC.
    constant = 60 * (np.log(2 * np.pi) + 1) + 2 if kind == "lm" else 0
    assert list(map(float, told)) == approx(own - constant, abs=0.006)
    assert (np.diff(own) < 1e-7).all()
