"""How a check treats an answer, whichever question it is for."""

import json

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from helpers import load
from helpers.checks import Checker
from helpers.checks.answers import Opaque
from helpers.checks.hosts import Kernel
from helpers.checks.verdict import CheckFailed, Status
from helpers.grading.sandbox.codec import decode, encode
from tests.course.harness import Student


@pytest.fixture
def student():
    student = Student("02_validation")
    student.answer_all()
    student.variables.update(smf=smf, LinearRegression=LinearRegression)
    return student


@pytest.mark.parametrize(
    "question, answer",
    [
        *(("test_mae", form) for form in ("np.float32(test_mae)", "[test_mae]", "pd.DataFrame([test_mae])")),
        *(
            ("errors", form)
            for form in ("errors.sort_index()", "errors.to_frame()", "errors.values[:, None]")
        ),
        ("errors", "errors.reset_index(drop=True).astype('Float64')"),
        ("coefficients", "fit.coef[::-1].to_dict()"),
        ("coefficients", "smf.ols('weight ~ height', train).fit()"),
        ("coefficients", "LinearRegression().fit(train[['height']], train.weight)"),
        ("coefficients", "[float(f'{b:.4g}') for b in fit.coef]"),
        ("fair_split", "' (A) '"),
    ],
)
def test_any_right_form_is_right(student, question, answer):
    assert student.attempt(question, f"{question} = {answer}")[0].status is Status.CORRECT


@pytest.mark.parametrize(
    "question, answer, words",
    [
        ("test_mae", "str(test_mae)", "text, in quotes"),
        ("test_mae", "abs(errors).mean", "add brackets"),
        ("test_mae", "abs(errors)", "40 values, and the question asks for one number"),
        ("test_mae", "float('nan')", "NaN"),
        ("test_mae", "10**400", "other than numbers"),
        ("test_mae", "[1, [2, 3]]", "unequal length"),
        ("test_mae", "np.hypot(test_mae * 1.002, 0.5)", "close, but not close enough"),
        ("share_removed", "round(share_removed, 2)", "rounded too far"),
        ("share_removed", "100 * share_removed", "100 times too large"),
        ("coefficients", "fit.coef * [1, 3]", "The value for height is off"),
        ("coefficients", "np.polyfit(train.height, train.weight, 1)", "another order"),
        ("errors", "errors[:39]", "39 values"),
        ("most_underpredicted", "errors", "one name, word or label"),
        ("fair_split", "1", "one letter"),
        ("mean_absolute_error", "3", "should be a function"),
    ],
)
def test_without_a_known_mistake_it_says_what_is_off(student, question, answer, words):
    verdict, _ = student.attempt(question, f"{question} = {answer}")
    assert verdict.status is Status.NOT_YET and words in verdict.message


def test_statsmodels_names_for_categories_are_matched(student):
    student.run("cars = check.draw('auto', 90); b = smf.ols('mpg ~ np.log(weight) * C(origin)', cars).fit()")
    student.run("check('b', check.model('mpg ~ log(weight) * factor(origin)', 'auto').coefficients())")
    assert student.verdicts[-1].passed


@pytest.mark.parametrize(
    "question, code",
    [
        ("coefficients", "fit = lm('weight ~ height', pd.concat([train, test]))\ncoefficients = fit.coef"),
        ("predicted", "predicted = test.height - 100"),
        ("errors", "errors = predicted - test.weight + 1"),
        ("baseline_mae", "baseline_mae = mae(test.weight, test.weight.mean())"),
    ],
)
def test_one_mistake_costs_once(question, code):
    table = {"most_underpredicted": "most_underpredicted = errors.head(10).idxmax()"}
    verdicts = Student("02_validation").answer_all(**table, **{question: code})
    assert [name for name, verdict in verdicts.items() if not verdict.passed] == [question]
    assert f"given your own `{question}`" in verdicts["share_removed"].message or question == "errors"


@pytest.mark.parametrize("body", ["(a - p).abs().sum()", "(a - p).abs().sum() / 50"])
def test_a_wrong_function_costs_once(body):
    verdicts = Student("02_validation").answer_all(
        mean_absolute_error=f"def mean_absolute_error(a, p):\n    return {body}",
        test_mae="test_mae = mean_absolute_error(test.weight, predicted)",
    )
    assert [name for name, verdict in verdicts.items() if not verdict.passed] == ["mean_absolute_error"]


def test_a_wrong_functions_result_may_be_typed_in():
    wrong = {"mean_absolute_error": "def mean_absolute_error(a, p):\n    return (a - p).abs().sum()"}
    (student := Student("02_validation")).answer_all(**wrong)
    total = (student.variables["test"].weight - student.variables["predicted"]).abs().sum()
    verdicts = Student("02_validation").answer_all(**wrong, test_mae=f"test_mae = {total:.3f}")
    assert verdicts["test_mae"].passed and "`mean_absolute_error`" in verdicts["test_mae"].message


UNHELD = {
    "curve_rmse": 'curve_rmse = rmse(train.mpg, {}("mpg ~ poly(weight, 2) + year", train, train.year))',
    "loo_errors": 'loo_errors = train.mpg - {}("mpg ~ weight", train, train.index)',
}


@pytest.mark.parametrize("function", ["out_of_fold", "(lambda f, rows, _: lm(f, rows).fitted)"])
def test_a_wrong_function_excuses_only_the_answers_that_use_it(function):
    verdicts = Student("08_cross_validation").answer_all(
        out_of_fold="def out_of_fold(formula, data, fold):\n    return lm(formula, data).fitted",
        **{name: code.format(function) for name, code in UNHELD.items()},
    )
    failed = {name for name, verdict in verdicts.items() if not verdict.passed}
    assert failed == {"out_of_fold", *(() if function == "out_of_fold" else UNHELD)}
    assert all("leave the fold out" in verdicts[name].mistake for name in failed)


def test_a_function_with_the_number_of_rows_written_in_fails(student):
    wrong = "def mean_absolute_error(a, p):\n    return (a - p).abs().sum() / 40"
    assert not student.attempt("mean_absolute_error", wrong)[0].passed


def test_either_of_two_identical_rows_is_the_furthest(student):
    student.run("rows = pd.DataFrame({'x': [3, 3, 3, *range(8)], 'y': [3, 50, 50, *range(8)]})")
    student.run("check.draw(rows, 11, name='twins')")
    for row in (1, 2, 3):
        student.run(f"row = {row}; check('row', check.model('y ~ x', 'twins').furthest_row())")
    assert [verdict.passed for verdict in student.verdicts[-3:]] == [True, True, False]


def test_a_corrected_answer_no_longer_carries():
    student = Student("01_line")
    verdicts = student.answer_all(slope="slope = 40")
    assert [name for name, verdict in verdicts.items() if not verdict.passed] == ["slope"]
    student.run(student.cells["slope"])
    assert (student.check("slope").passed, student.check("intercept").passed) == (True, False)


def test_changing_the_notebooks_data_does_not_move_the_reference(student):
    assert not student.attempt("test_mae", "test['weight'] += 9\ntest_mae = mae(test.weight, predicted)")[
        0
    ].passed


def test_a_function_that_knows_only_the_visible_data_fails_the_hidden_test(student):
    student.run("""
answers = []
def mean_absolute_error(a, p):
    answers.append(abs(a - p).mean())
    return answers[(len(answers) - 1) % 4]
""")
    student.check("mean_absolute_error")
    assert [verdict.passed for verdict in student.verdicts] == [True, False]


def test_an_id_picks_the_same_rows_whatever_its_case_and_spaces():
    def rows(student_id):
        student = Student("01_line", student_id)
        student.answer_all()
        return list(student.variables["penguins"].index)

    assert rows(" Zoë7 ") == rows("zoe\u03087") != rows("zoe7")
    assert rows(12345) == rows("12345")


def test_a_changed_id_asks_for_the_data_to_be_drawn_again(student):
    assert "changed STUDENT_ID" in student.attempt("test_mae", "STUDENT_ID = 'new'\ntest_mae = 1")[0].message


def test_a_failure_raises_only_under_nbgrader(monkeypatch, capsys):
    check = Checker("any", "", False, Kernel({"wrong": 1}))
    check("undefined", 2.0)
    check("wrong", 2.0)
    check.score({"undefined": 1, "wrong": 2})
    shown = capsys.readouterr().out
    assert all(words in shown for words in ("Not attempted", "Not yet", "0 of 3 points"))
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    with pytest.raises(CheckFailed):
        check("undefined", 2.0)


PLAIN = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**70), 2**70)
    | st.floats(allow_nan=False)
    | st.text()
    | st.just(...),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(PLAIN | st.builds(Opaque, st.text(), st.booleans()))
def test_an_answer_reaches_the_grader_unchanged(value):
    assert decode(json.loads(json.dumps(encode(value)))) == value


@pytest.mark.parametrize("name", ["penguins", "airquality", "soldiers"])
def test_a_table_reaches_the_students_function_unchanged(name):
    table = load(name).iloc[::-3]
    pd.testing.assert_frame_equal(
        decode(json.loads(json.dumps(encode(table)))), table, check_index_type=False
    )
