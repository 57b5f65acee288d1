"""A figure is marked by its data."""

import pytest

from tests.course.harness import Student

SET_UP = """import matplotlib.pyplot as plt
import numpy as np
from helpers import lm
from helpers.checks import begin
check = begin("figures", "ada")
train, test = check.draw("bodies", 80, train=0.5, columns=["weight", "height", "sex"])
model, fit = check.model("weight ~ height"), lm("weight ~ height", train)
x, e = test.height, test.weight - fit.predict(test)
rows = test.assign(e=e).sort_values("height")"""
NEW, LABELS = "fig, ax = plt.subplots()\n", "\nplt.xlabel('cm'); plt.ylabel('kg')"
RIGHT = [
    NEW + "ax.scatter(x, e); ax.axhline(0)",
    NEW + "ax.plot(x, e, 'o'); ax.plot([150, 200], [0, 0])",
    NEW + "ax.plot(rows.height, rows.e)",
    NEW + "for _, part in rows.groupby('sex', observed=True): ax.scatter(part.height, part.e)",
    "ax = rows.plot.scatter('height', 'e', c='weight')",
    "ax = plt.scatter(x, e)",
    "ax = plt.plot(x, e, '.')",
    "ax = plt.bar(x, e)",
    "ax = rows.plot.bar('height', 'e')",
    "ax = plt.figure(); plt.colorbar(plt.scatter(x, e, c=e))",
]
MISTAKES = [
    (NEW + "ax.scatter(e, x)", "exchanged the axes"),
    (NEW + "ax.plot(e.values, 'o')", "plotted against positions in a list"),
    (NEW + "ax.scatter(x, e / 1000)", "used the wrong units"),
    (NEW + "ax.plot(x, e)", "joined unsorted points"),
    (NEW + "ax.scatter(np.sort(x), e)", "sorted one axis without the other"),
    (NEW + "ax.scatter(rows.height, -rows.e)", "flipped the residual's sign"),
    (NEW + "ax.scatter(x[:20], e[:20])", "plotted the wrong number of points"),
    (NEW + "ax.scatter(train.height, fit.residuals)", "scored the training rows for the test rows"),
    (NEW + "plt.figure(); plt.scatter(x, e)", "drew on other axes"),
    ("ax = 3", "gave the wrong form of answer"),
]


def verdict_on(code, more=""):
    student = Student("01_line")
    student.run(SET_UP)
    student.run(code)
    student.run(f"check.figure('ax', model.column('height', 'test'), model.errors('test'){more})")
    return student.verdicts[-1]


@pytest.mark.parametrize("code, mistake", [*((code, "") for code in RIGHT), *MISTAKES])
def test_ways_to_draw_it(code, mistake):
    verdict = verdict_on(code + LABELS)
    assert (verdict.passed, verdict.mistake) == (not mistake, mistake), verdict.message


def test_both_axes_need_labels_and_every_series_is_needed():
    assert verdict_on(RIGHT[0] + "; ax.set_xlabel('cm')").mistake == "left an axis without a label"
    both = ", model.predictions('test')"
    assert verdict_on(RIGHT[0] + LABELS, both).mistake == "left a series out of the figure"
    drawn = RIGHT[0] + "; ax.scatter(x, fit.predict(test))" + LABELS
    assert verdict_on(drawn, both).mistake == "did not say which series is which"
    assert verdict_on(drawn + "; ax.legend(['Error', 'Prediction'])", both).passed
    assert verdict_on(drawn + "; ax.text(170, 0, 'Error'); ax.text(170, 70, 'Prediction')", both).passed


@pytest.mark.parametrize("scale", [1, 1000])
def test_an_axis_may_be_in_thousands_if_it_says_so(scale):
    assert verdict_on(NEW + f"ax.scatter(x, e / {scale}); ax.set(xlabel='cm', ylabel='Thousands')").passed


def test_bars_side_by_side_stand_for_the_middle_of_their_group():
    student = Student("01_line")
    student.run(SET_UP)
    for centres, is_right in (("np.array([1, 2])", True), ("np.array([2, 3])", False)):
        student.run(
            NEW
            + f"ax.bar({centres} - 0.2, [5, 6], 0.4); ax.bar({centres} + 0.2, [7, 9], 0.4); ax.legend('ab')"
            + LABELS
        )
        student.run("check.figure('ax', [1, 2], [5.0, 6.0], [7.0, 9.0])")
        assert student.verdicts[-1].passed == is_right
