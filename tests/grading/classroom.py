"""A course folder for tests, and notebooks to hand in to it."""

import csv
import json
import os
import subprocess
import sys
import time
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest
from nbgrader.api import Gradebook
from sqlalchemy import URL

from helpers.grading import CAN_FORK
from helpers.grading.engine.workers import Workers
from helpers.grading.sandbox.confinement import can_confine
from helpers.grading.store.course import Course
from helpers.grading.teaching import exporting, grading, releasing
from helpers.grading.teaching.initialise import make_course
from tests.course.harness import ROOT
from tests.grading import forked

NAME = "02_validation"
FULL = 15
BIN = Path(sys.executable).parent
ENVIRONMENT = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "OPENBLAS_NUM_THREADS": "1"}
PROGRAMS = {
    "python": [sys.executable],
    "heldout": [sys.executable, "-P", "-m", "helpers.cli"],
    "nbgrader": [sys.executable, "-P", "-m", "nbgrader"],
}
needs_confinement = pytest.mark.skipif(not can_confine(), reason="this system has no Landlock")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@cache
def master(name=NAME):
    return Course.at(ROOT).master(name)


def code(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


class Notebook:
    """A solved notebook. Each method damages it in place, and returns it."""

    def __init__(self, name=NAME, blank=False, of=None, **answers):
        self.name, of = name, of or master(name)
        self.json = deepcopy(of.blank() if blank else of.solved())
        self.cells = self.json["cells"]
        for cell, source in answers.items():
            self[cell]["source"] = source

    def at(self, cell):
        return [each.get("id") for each in self.cells].index(cell)

    def __getitem__(self, cell):
        return self.cells[self.at(cell)]

    def atop(self, cell, line):
        self[cell]["source"] = f"{line}\n{self[cell]['source']}"
        return self

    def after(self, cell, *new):
        at = self.at(cell) + 1
        self.cells[at:at] = [code(each) if isinstance(each, str) else each for each in new]
        return self

    def pasted(self, cell, source=None):
        return self.after(
            cell, deepcopy(self[cell]) | {"id": "pasted", "source": source or self[cell]["source"]}
        )

    def without(self, *cells):
        for cell in cells:
            self.cells.remove(self[cell])
        return self

    def with_(self, cell, **fields):
        self[cell].update(fields)
        return self

    def moved(self, cell, before):
        moving = self.cells.pop(self.at(cell))
        self.cells.insert(self.at(before), moving)
        return self

    def stripped(self, ids=True):
        for cell in self.cells:
            cell["metadata"] = {}
            if ids:
                cell.pop("id", None)
        return self

    def top(self, **fields):
        self.json.update(fields)
        return self

    def __bytes__(self):
        return json.dumps(self.json, indent=1).encode()


class Classroom:
    def __init__(self, root, exists=False, **settings):
        if not exists:
            make_course(root)
        self.root = root
        self.configure(allow_unconfined=True, **settings)

    def configure(self, **settings):
        with (self.root / "nbgrader_config.py").open("a") as config:
            config.writelines(f"c.HeldOut.{name} = {value!r}\n" for name, value in settings.items())

    def submit(self, student, work, name=NAME):
        """`work` is a notebook, its bytes, or a dict of files."""
        files = work if isinstance(work, dict) else {f"{name}.ipynb": work}
        folder = self.root / "submitted" / student / name
        folder.mkdir(parents=True, exist_ok=True)
        for filename, content in files.items():
            (folder / filename).parent.mkdir(parents=True, exist_ok=True)
            (folder / filename).write_bytes(bytes(content))

    def grade(self, name=NAME, jobs=0, scheduler=None, **options):
        with Workers(jobs, scheduler) as workers:
            return grading.grade(Course.at(self.root), name, workers, **options)

    def release(self, *names, exam=None):
        with Workers(0) as workers:
            return releasing.release(Course.at(self.root), list(names), exam, workers)

    def released(self, name=NAME, **answers):
        """A notebook that is solved as the course's own master now has it."""
        return Notebook(name, of=Course.at(self.root).master(name), **answers)

    def export(self, name=NAME):
        """Each student's exported score, or None."""
        exporting.export(Course.at(self.root), name, "csv", self.root / "out.csv")
        return scores_in(self.root / "out.csv", "student")

    def scores(self, name=NAME):
        with (self.root / "reports" / name / "scores.csv").open(encoding="utf-8", newline="") as file:
            return {row["student"]: row | {"as_of": bool(row["as_of"])} for row in csv.DictReader(file)}

    def gradebook(self):
        return Gradebook(URL.create("sqlite", database=str(self.root / "gradebook.db")), "heldout")

    def marks(self, name=NAME):
        """Each student's automatic marks, as nbgrader's own API reads them."""
        with self.gradebook() as gradebook:
            return {
                each.student_id: {grade.name: grade.auto_score for grade in each.notebooks[0].grades}
                for each in gradebook.assignment_submissions(name)
            }

    def mark_by_hand(self, student, cell, score, comment=None, extra=None, name=NAME):
        """As formgrader's handler saves a grade."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(cell, name, name, student)
            grade.manual_score, grade.extra_credit = score, extra
            grade.needs_manual_grade = score is None and grade.auto_score is None
            gradebook.db.commit()
        if comment:
            self.comment(student, cell, comment, name)

    def comment(self, student, cell, comment, name=NAME):
        with self.gradebook() as gradebook:
            gradebook.find_comment(cell, name, name, student).manual_comment = comment
            gradebook.db.commit()

    def feedback(self, student, name=NAME):
        return (self.root / "feedback" / student / name / f"{name}.html").read_text(encoding="utf-8")

    def edit_master(self, change, name=NAME):
        path = self.root / "source" / name / f"{name}.ipynb"
        notebook = json.loads(path.read_bytes())
        cells = {cell["id"]: cell for cell in notebook["cells"]}
        change(notebook["cells"], cells)
        path.write_text(json.dumps(notebook), encoding="utf-8")

    def run(self, *command, check=True, cwd=None, afresh=False, **environment):
        """With `afresh`, it runs in a new process."""
        arguments, cwd, environment = list(map(str, command[1:])), cwd or self.root, ENVIRONMENT | environment
        if CAN_FORK and not afresh:
            done = forked.run([command[0], *arguments], cwd, environment)
        else:
            options = {"cwd": cwd, "env": environment, "capture_output": True, "encoding": "utf-8"}
            done = subprocess.run([*PROGRAMS[command[0]], *arguments], **options)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done


def lost(marks):
    return {name.removeprefix("check_") for name, score in marks.items() if score == 0}


def scores_in(path, key):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: float(row["score"]) if row["score"] else None for row in csv.DictReader(file)}


def typed(kind, name, source, points=None):
    """A master's cell, of one of nbgrader's types."""
    flags = {"grade": kind in ("test", "written"), "solution": kind in ("answer", "written")}
    flags |= {"locked": kind in ("test", "locked"), "grade_id": name, "schema_version": 3, "task": False}
    flags |= {} if points is None else {"points": points}
    return (text if kind == "written" else code)(source) | {"id": name, "metadata": {"nbgrader": flags}}


def write_master(room, name, *cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = [{"id": f"cell-{at}"} | cell for at, cell in enumerate(cells)]
    (folder := room.root / "source" / name).mkdir(exist_ok=True)
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    (folder / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    return folder


def solution(source):
    return f"### BEGIN SOLUTION\n{source}\n### END SOLUTION"


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found
