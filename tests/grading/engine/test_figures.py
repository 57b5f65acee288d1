"""Which figures grading renders, and what a class may share."""

import json

import pytest

from helpers.grading.engine.pipeline import grade_submission
from helpers.grading.settings import Settings
from tests.grading.classroom import Classroom, Notebook, master, solution, typed, write_master

NAME = "03_predictors"
SAVED = {"output_type": "display_data", "metadata": {}, "data": {"image/png": ["c2F2", "ZWQ="]}}


def pictures(notebook, **settings):
    """Of the master's figure, and of the answer's."""
    result = grade_submission(
        {"a.ipynb": bytes(notebook)}, master(NAME), Settings(allow_unconfined=True, **settings)
    )
    cells = {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): cell
        for cell in json.loads(result.notebook)["cells"]
    }
    assert not any("c2F2" in each for work in result.work.values() for each in work.pictures)
    outputs = (cells[name]["outputs"][-1] for name in ("curve", "change"))
    return [each.get("text") or each["data"]["image/png"][:8] for each in outputs]


def test_a_figure_is_rendered_when_it_lost_points_or_is_asked_for():
    unseen, png = "[A figure. To see it, grade again with --draw.]\n", "iVBORw0K"
    unlabelled = Notebook(NAME)
    unlabelled["change"]["source"] += "\nplt.xlabel('')"
    saved = Notebook(NAME).with_("curve", outputs=[SAVED]).with_("change", outputs=[SAVED])
    assert pictures(Notebook(NAME)) == [unseen, unseen]
    assert pictures(saved) == ["c2F2ZWQ=", "c2F2ZWQ="]
    assert pictures(unlabelled.with_("change", outputs=[SAVED])) == [unseen, png]
    assert pictures(saved, draw_all=True) == [png, png]


@pytest.mark.parametrize("rate", ["RATE", "2"])
def test_a_functions_trials_are_shared_only_if_nothing_in_them_is_the_students_own(tmp_path, rate):
    room = Classroom(tmp_path)
    set_up = (
        "from helpers.checks import begin\ncheck = begin('own', STUDENT_ID)\nrows = check.draw('bodies', 30)"
    )
    test = f"_x = check.model('weight ~ height').actual()\ncheck.function('f', [_x], _x * {rate})"
    write_master(
        room,
        "own",
        typed("answer", "student_id", 'STUDENT_ID = ""\n' + solution("")),
        typed("locked", "setup", set_up + "\nRATE = len(STUDENT_ID) + 2"),
        typed("answer", "f", solution(f"def f(x): return x * {rate}")),
        typed("test", "t", test, 1),
    )
    for student in ("a", "bb", "ccc"):
        room.submit(student, room.released("own", student_id=f"STUDENT_ID = {student!r}"), "own")
    room.submit("wrong", room.released("own", f="def f(x): return x * 9"), "own")
    room.grade("own", jobs=1)
    assert {s: marks["t"] for s, marks in room.marks("own").items()} == {
        "a": 1,
        "bb": 1,
        "ccc": 1,
        "wrong": 0,
    }


def test_a_proof_is_repeated_only_when_the_master_has_changed(tmp_path, monkeypatch):
    proved, room = [], Classroom(tmp_path)
    monkeypatch.setattr(
        "helpers.grading.teaching.proving.prove", lambda master, *_: proved.append(master.name)
    )
    room.release(NAME)
    room.submit("ada", Notebook(NAME), NAME)
    room.grade(NAME)
    assert len(proved) == 1
    room.edit_master(lambda _, cells: cells["check_change"]["metadata"]["nbgrader"].update(points=3), NAME)
    room.grade(NAME)
    assert len(proved) == 2
