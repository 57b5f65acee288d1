"""What must hold of any least squares fit, on seeded synthetic data."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers import bootstrap, cross_validate, lm, mae, repeated_splits, split, train_test_table
from helpers.errors import DataError
from helpers.formula.syntax import deparse, parse
from helpers.ols.triangle import BLOCK_CELLS

FORMULAS = st.sampled_from(
    [
        "y ~ x",
        "y ~ x * g",
        "y ~ poly(x, 3) + g",
        "y ~ 0 + g + z",
        "y ~ x + I(2 * x) + offset(z)",
        "y ~ scale(x):z",
    ]
)


@st.composite
def frames(draw, rows=st.integers(24, 60)):  # noqa: B008
    n, chance = draw(rows), np.random.RandomState(draw(st.integers(0, 2**31)))
    data = pd.DataFrame(chance.normal(size=(n, 3)), columns=["x", "z", "y"])
    return data.assign(g=np.resize(list("abc"), n), w=chance.uniform(0.2, 3, n), unit=np.arange(n) // 3)


@given(frames(), FORMULAS)
def test_residuals_are_orthogonal_to_the_design(data, formula):
    fit = lm(formula, data, weights="w")
    assert_allclose(fit.design_matrix().T @ (data.w * fit.residuals), 0, atol=1e-9)
    assert_allclose(fit.influence()["hat"].sum(), fit.rank)


@given(frames(), FORMULAS, st.integers(0, 99))
def test_the_order_of_the_rows_does_not_matter(data, formula, seed):
    fit, shuffled = lm(formula, data), lm(formula, data.sample(frac=1, random_state=seed))
    assert_allclose(shuffled.coefficients(), fit.coefficients(), atol=1e-9)
    assert_allclose(shuffled.residuals.sort_index(), fit.residuals, atol=1e-9)


@given(frames(), st.integers(-9, 9), st.integers(-9, 9))
def test_rescaling_changes_the_slope_and_not_the_tests(data, x_power, y_power):
    before = lm("y ~ x + g", data)
    after = lm("y ~ x + g", data.assign(x=data.x * 10.0**x_power, y=data.y * 10.0**y_power))
    assert_allclose(after.coef["x"], before.coef["x"] * 10.0 ** (y_power - x_power))
    assert_allclose(after.coefficients()["t value"], before.coefficients()["t value"])


@given(frames(st.just(24)), FORMULAS, st.sampled_from([None, "w"]))
def test_leave_one_out_is_refitting(data, formula, weights):
    refits = [lm(formula, data.drop(i), weights).predict(data.loc[[i]]).iloc[0] for i in data.index]
    assert_allclose(cross_validate(formula, data, "loo", weights=weights).predictions, refits, atol=1e-8)


@given(frames(), FORMULAS, st.sampled_from(["group", "time"]))
def test_folds_keep_units_together_and_never_see_their_own_rows(data, formula, kind):
    table = cross_validate(formula, data, 2, **{kind: "unit"}).table
    assert table.groupby(data.unit)["fold"].nunique().max() == 1
    for _, rows in table.groupby("fold"):
        train = data.drop(rows.index) if kind == "group" else data[data.unit < data.unit[rows.index].min()]
        assert_allclose(rows["predicted"], lm(formula, train).predict(data.loc[rows.index]), atol=1e-7)
        assert_allclose(rows["baseline"], train.y.mean())


@given(frames(), st.floats(0.2, 0.9), st.sampled_from([{}, {"group": "unit"}, {"time": "unit"}]))
def test_a_split_is_a_partition(data, fraction, how):
    train, test = split(data, fraction, **how)
    assert sorted([*train.index, *test.index]) == list(data.index)
    assert not how or not set(train.unit) & set(test.unit)
    assert "time" not in how or train.unit.max() < test.unit.min()


@given(frames(), FORMULAS)
def test_repeated_splits_are_splits(data, formula):
    train, test = split(data, 0.8, seed=6)
    fit = lm(formula, train)
    row, table = repeated_splits(formula, data, repeats=3, seed=5).loc[6], train_test_table(fit, test)
    assert_allclose(row["MAE"], mae(test.y, fit.predict(test)))
    assert_allclose(row[table.columns[1:]], table.loc["test"].iloc[1:].astype(float))


@given(frames())
def test_the_bootstrap_is_refitting(data):
    draws = np.random.RandomState(3).randint(len(data), size=(4, len(data)), dtype=np.int64)
    refits = [lm("y ~ x + z", data.take(rows), "w").coef for rows in draws]
    assert_allclose(bootstrap(lm("y ~ x + z", data, "w"), 4, seed=3), refits, atol=1e-9)


@pytest.mark.parametrize("rows", [BLOCK_CELLS // 4 + extra for extra in (-1, 0, 1, 20_000)])
def test_a_fit_by_blocks_is_the_whole_fit(rows):
    values = np.random.RandomState(rows).normal(size=(rows, 3))
    expected = np.linalg.lstsq(np.column_stack([np.ones(rows), values[:, 1:]]), values[:, 0], rcond=None)[0]
    assert_allclose(lm("y ~ .", pd.DataFrame(values, columns=["y", "a", "b"])).coef, expected)


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "a.b", "`a b`", "2", "0.5", '"k"', "TRUE"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from(["^", "/", " + ", " > ", " & "]), inner)
        | st.builds("f({}, k = -{})".format, inner, inner)
    ),
)


@given(EXPRESSIONS)
def test_a_name_in_rs_spelling_is_read_back_unchanged(text):
    assert deparse(parse(text)) == text


@given(frames(), FORMULAS, st.integers(2, 4))
def test_each_fold_is_predicted_as_by_a_refit(data, formula, folds):
    data["fold"] = np.arange(len(data)) // 3 % folds
    found = cross_validate(formula, data, "fold", weights="w")
    for k, (_, own) in enumerate(data.groupby("fold")):
        rest = data.drop(own.index)
        errors = own.y - lm(formula, rest, weights="w").predict(own)
        assert_allclose((own.y - found.predictions)[own.index], errors, atol=1e-7)
        assert_allclose(found.table.baseline[own.index], np.average(rest.y, weights=rest.w))
        assert_allclose(found.by_fold.loc[k], [len(own), errors.abs().mean(), (errors**2).mean() ** 0.5])


def test_a_heavy_row_far_from_zero_is_left_out_as_by_a_refit():
    x, y = np.random.RandomState(1).normal(size=(2, 40))
    near = pd.DataFrame({"x": (1e9 + x) - 1e9, "y": y, "w": [1e6] + [1] * 39})
    refits = [lm("y ~ x", near.drop(i), weights="w").predict(near)[i] for i in near.index]
    found = cross_validate("y ~ x", near.assign(x=near.x + 1e9), "loo", weights="w")
    assert_allclose(found.predictions, refits, atol=1e-4)


@pytest.mark.parametrize("validate", [cross_validate, repeated_splits])
def test_a_row_that_a_fold_cannot_predict_is_refused(validate):
    data = pd.DataFrame({"x": np.arange(40.0), "y": np.arange(40) % 7})
    with pytest.raises(DataError, match=r"In .*no prediction.*cut"):
        validate("y ~ cut(x, 3)", data)


def test_naming_a_results_index_names_no_other():
    data = pd.DataFrame({"x": np.arange(40.0), "y": np.arange(40) % 7})
    fit = lm("y ~ x", data)

    def axes():
        rows = (fit.fitted, fit.predict(data), fit.actual(data), cross_validate("y ~ x", data).table)
        return [*(each.index for each in rows), fit.coef.index, bootstrap(fit, 3).columns]

    for axis in axes():
        axis.name = "named"
    assert {axis.name for axis in (data.index, *axes())} == {None}
