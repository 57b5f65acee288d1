"""`helpers` against R's answers, which fixtures/make.R wrote."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import anova, cross_validate, lm, load, split
from helpers.plots.smoothing import lowess

R = json.loads((Path(__file__).parent / "fixtures" / "answers.json").read_text(encoding="utf-8"))
each_model = pytest.mark.parametrize("case", R["models"], ids=lambda case: case["formula"])


def data_for(name):
    if name == "odd":
        rows = load("penguins").iloc[::4].reset_index(drop=True)
        kind = rows["species"].astype(str).map({"Adelie": "b", "Chinstrap": "A", "Gentoo": "C"})
        return pd.DataFrame(
            {"body mass": rows["body_mass"], "flipper (mm)": rows["flipper_length"], "kind": kind}
        )
    data = load(name).reset_index(drop=True).drop(columns="date", errors="ignore")
    if name == "ames":  # as text, so that the order of the levels is ours to find
        return data.astype({"neighborhood": str, "building": str})
    return data


def fitted(case):
    data = data_for(case["data"])
    return lm(case["formula"], data, weights=case["weights"]), data


def same(ours, theirs, rtol=1e-6):
    theirs = np.array(theirs, float)
    noise = 1e-10 * np.nanmax(np.abs(theirs), initial=0, where=np.isfinite(theirs))
    np.testing.assert_allclose(np.asarray(ours, float), theirs, rtol=rtol, atol=noise)


@each_model
def test_names_and_numbers(case):
    fit, data = fitted(case)
    assert list(fit.coef.index) == case["names"]
    same(fit.coef, case["coef"])
    same(fit.confint(0.8), case["confint"])
    same(fit.predict(data.loc[case["rows"]], interval="prediction"), case["prediction"])
    if fit.df_residual:
        same([fit.aic, fit.bic], case["aic"])
        same(fit.influence().loc[case["rows"]], case["influence"])
        assert list(anova(fit).index) == case["anova_terms"]
        same(anova(fit), case["anova"])


@each_model
def test_the_printout(case):
    assert str(fitted(case)[0].summary()).strip().splitlines()[3:] == case["summary"]


@each_model
def test_robust_errors_and_tests_of_the_assumptions(case):
    fit, _ = fitted(case)
    assert fit.summary().explain().lines.keys() >= set(case["names"])
    if case["hc3"]:
        same(fit.coefficients(robust=True)["Std. Error"], case["hc3"], 1e-4)
        same(np.diag(fit.vcov(robust=True)) ** 0.5, case["hc3"], 1e-4)
    if case["vif"]:
        same(fit.vif(), case["vif"], 1e-5)
    for key, test in (("bp", fit.breusch_pagan), ("dw", fit.durbin_watson)):
        if case[key]:
            same([test().statistic, test().p_value], case[key], 1e-4)


def test_nested_models():
    fits = [
        lm(f"mpg ~ {terms}", load("auto")) for terms in ("1", "weight", "poly(weight, 3) + factor(origin)")
    ]
    same(anova(*fits), R["nested"])


def test_random_folds_refit_the_whole_formula():
    same(
        cross_validate("mpg ~ poly(weight, 2):year", load("auto"), 5, seed=7).predictions[:20],
        R["out_of_fold"],
    )


@pytest.mark.parametrize("draw", R["draws"], ids=lambda draw: draw["seed"])
def test_split_draws_the_rows_that_r_does(draw):
    train, _ = split(pd.DataFrame({"x": range(draw["n"])}), 0.8, seed=draw["seed"])
    assert list(train.index[:8]) == draw["rows"]


def test_the_smoother():
    auto = load("auto")
    same(lowess(auto["weight"].to_numpy(float), auto["mpg"].to_numpy())[1][::20], R["lowess"], 1e-4)
