"""Nothing is lost, and nothing stale is kept, when a class is graded again."""

import os
import signal
import sqlite3
import subprocess
import threading
from copy import deepcopy
from datetime import datetime

import pytest

from helpers.errors import CourseError
from helpers.grading.store.course import Course
from helpers.grading.teaching import exporting
from tests.course.harness import sweep_only
from tests.grading.classroom import (
    BIN,
    ENVIRONMENT,
    FULL,
    NAME,
    Classroom,
    Notebook,
    lost,
    needs_linux,
    wait_until,
)

WORSE = {"share_close": "share_close = 0.987"}


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    room.submit("ada", Notebook())
    return room


def manual(room):
    with room.gradebook() as gradebook:
        grade = gradebook.find_grade("advice", NAME, NAME, "ada")
        return (
            grade.manual_score,
            gradebook.find_comment("advice", NAME, NAME, "ada").comment,
            grade.needs_manual_grade,
        )


def exported(room):
    return exporting.export(Course.at(room.root), NAME, "csv", room.root / "out.csv")


def test_only_what_changed_is_regraded_and_a_worse_resubmission_gets_the_new_mark(room):
    room.submit("bo", {f"{NAME}.ipynb": Notebook(), "timestamp.txt": b"2027-01-01 10:00:00.000000 UTC"})
    room.submit("cy", Notebook())
    assert [room.grade().afresh, room.grade().afresh] == [3, 0]
    room.submit("ada", Notebook(**WORSE))
    room.submit("bo", Notebook(**WORSE))
    assert room.grade().afresh == 2
    assert {student: lost(marks) for student, marks in room.marks().items()} == {
        "ada": {"share_close"},
        "bo": {"share_close"},
        "cy": set(),
    }


def test_manual_marks_survive_a_new_question_and_a_fixed_one(room):
    room.grade()
    room.mark_by_hand("ada", "advice", 3, "Good.")

    def add_and_fix(cells, by_id):
        answer, test = deepcopy(by_id["test_mae"]), deepcopy(by_id["check_test_mae"])
        for cell, name in ((answer, "extra"), (test, "check_extra")):
            cell["id"] = cell["metadata"]["nbgrader"]["grade_id"] = name
            cell["source"] = "".join(cell["source"]).replace("test_mae", "extra")
        cells += [answer, test]
        by_id["check_errors"]["metadata"]["nbgrader"]["points"] = 3

    room.edit_master(add_and_fix)
    assert "changed since it was graded" in exported(room).blank[0][1]
    assert room.grade().afresh == 1
    assert (room.marks()["ada"]["check_errors"], lost(room.marks()["ada"])) == (3, {"extra"})
    assert manual(room) == (3, "Good.", False)


def test_manual_marks_come_back_with_a_question_that_was_taken_out(room):
    room.grade()
    room.mark_by_hand("ada", "advice", 3, "Good.")
    path = room.root / "source" / NAME / f"{NAME}.ipynb"
    original = path.read_bytes()
    room.edit_master(lambda cells, by_id: cells.remove(by_id["advice"]))
    assert room.grade().everyone[0].so_far == FULL
    path.write_bytes(original)
    room.grade()
    assert manual(room) == (3, "Good.", False)


def test_a_held_resubmission_has_no_mark_and_the_manual_mark_returns_with_the_work(room):
    room.grade()
    room.mark_by_hand("ada", "advice", 3, "Good.")
    room.submit("ada", b"")
    room.grade()
    assert room.marks() == {}
    assert not list(room.root.glob("autograded/ada/*/*"))
    assert "is empty" in room.feedback("ada") and "Good." not in room.feedback("ada")
    room.submit("ada", Notebook())
    room.grade()
    assert manual(room) == (3, "Good.", False)


def test_a_manual_mark_on_an_answer_that_has_changed_is_kept_and_not_exported(room):
    room.grade()
    room.mark_by_hand("ada", "advice", 3, "Good.")
    assert exported(room).written == 1
    room.submit("ada", Notebook(advice="Something else."))
    assert room.grade().attention[0].title.startswith("To confirm")
    assert manual(room) == (3, "Good.", True)
    assert exported(room).written == 0


def test_an_unsound_master_grades_nobody(room):
    room.grade()
    room.edit_master(lambda _, by_id: by_id["check_test_mae"].update(source='check("test_mae", 1.0)'))
    with pytest.raises(CourseError, match="its own solution fails check_test_mae"):
        room.grade()
    assert lost(room.marks()["ada"]) == set()


def test_the_courses_late_policy_applies(room):
    with (room.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    room.submit("ada", {"timestamp.txt": b"2027-01-02 10:00:00 UTC"})
    assert room.grade().everyone[0].so_far == FULL
    with room.gradebook() as gradebook:
        gradebook.update_or_create_assignment(NAME, duedate=datetime(2027, 1, 1))
    assert room.grade().everyone[0].so_far == 0
    room.mark_by_hand("ada", "advice", 3)
    assert room.grade().everyone[0].so_far == 0


@sweep_only
def test_it_waits_for_a_locked_gradebook(room):
    room.grade()
    room.submit("ada", Notebook(**WORSE))
    formgrader = sqlite3.connect(room.root / "gradebook.db", check_same_thread=False)
    formgrader.execute("BEGIN EXCLUSIVE")
    threading.Timer(6, formgrader.close).start()  # longer than SQLite's own patience
    room.grade()
    assert lost(room.marks()["ada"]) == {"share_close"}


def fill(room, size):
    for number in range(size):
        answers = WORSE if number % 3 == 0 else {}
        room.submit(f"s{number:02}", Notebook(student_id=f"STUDENT_ID = 's{number}'", **answers))
    return {f"s{number:02}": set(WORSE) if number % 3 == 0 else set() for number in range(size)}


def start(room):
    marked = ENVIRONMENT | {"XDG_CACHE_HOME": str(room.root / "cache")}
    return subprocess.Popen(
        [BIN / "heldout", "grade", NAME], cwd=room.root, env=marked, stdout=subprocess.DEVNULL
    )


def survivors(room):
    """Every process of a run has the course's folder in its environment."""
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        try:
            with open(f"/proc/{pid}/environ", "rb") as file:  # noqa: PTH123
                found += [pid] * (os.fsencode(room.root / "cache") in file.read())
        except OSError:
            continue
    return found


@needs_linux
@sweep_only
def test_a_run_killed_at_several_moments_ends_as_an_undisturbed_one(tmp_path):
    calm, stormy = Classroom(tmp_path / "calm"), Classroom(tmp_path / "stormy")
    expected = fill(calm, 14)
    fill(stormy, 14)
    calm.grade()
    moments = [("gradebook.db", 1), ("autograded/*", 1), ("autograded/*", 6), ("feedback/*", 1)]
    for pattern, count in moments:
        run = start(stormy)
        wait_until(lambda: len(list(stormy.root.glob(pattern))) >= count)  # noqa: B023
        run.send_signal(signal.SIGKILL)
        run.wait()
        wait_until(lambda: not survivors(stormy), 20)
    stormy.grade()
    assert stormy.marks() == calm.marks()
    assert stormy.scores() == calm.scores()
    assert {student: lost(marks) for student, marks in stormy.marks().items()} == expected


@sweep_only
def test_two_runs_at_once(tmp_path):
    room = Classroom(tmp_path)
    expected = fill(room, 6)
    assert [run.wait() for run in [start(room), start(room)]] == [0, 0]
    assert {student: lost(marks) for student, marks in room.marks().items()} == expected


def test_a_dask_cluster_that_loses_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    room = Classroom(tmp_path)
    expected = fill(room, 10)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        victim = cluster.workers[0].process.process

        def kill_one_early(results, _):
            for count, result in enumerate(results):
                if count == 3:
                    victim.kill()
                yield result

        room.grade(scheduler=cluster.scheduler_address, track=kill_one_early)
        assert not victim.is_alive()
    assert {student: lost(marks) for student, marks in room.marks().items()} == expected
