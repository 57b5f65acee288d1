"""Run a master's code in this process, for any student id, and try wrong answers on it."""

import contextlib
import io
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nbformat

from helpers.checks.answers import Namespace
from helpers.checks.checker import HOST

ROOT = Path(__file__).parents[2]
ASSIGNMENTS = sorted(path.parent.name for path in ROOT.glob("source/*/*.ipynb"))


def student_ids(assignment):
    """The default data, and 200 ids for the first two assignments and 20 for the rest, or HELDOUT_IDS."""
    count = int(os.environ.get("HELDOUT_IDS", 200 if assignment < "03" else 20))
    return ["", *(f"student{i}" for i in range(count))]


@dataclass(frozen=True)
class Try:
    """Code that a student might put in the answer cell, and the mistake to be named: None if it is right."""

    question: str
    code: str
    mistake: str | None


@cache
def master(assignment):
    return nbformat.read(ROOT / "source" / assignment / f"{assignment}.ipynb", 4)


@cache
def compiled(source):
    return compile(source, "<cell>", "exec")


class Student:
    def __init__(self, assignment, student_id=""):
        code = [cell for cell in master(assignment).cells if cell.cell_type == "code"]
        # Figures are slow, and the tests with a real kernel draw them.
        self.cells = {c.metadata.nbgrader.grade_id: c.source for c in code if "plots.show(" not in c.source}
        self.cells["student_id"] = f"STUDENT_ID = {student_id!r}"
        self.variables = {"__name__": "__main__", HOST: self}
        self.answers = Namespace(self.variables)
        self.verdicts, self.shown = [], []

    def report(self, verdict):
        self.verdicts.append(verdict)

    def show(self, bundle):
        self.shown.append(bundle)

    def run(self, source):
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compiled(source), self.variables)

    def check(self, question):
        """The first failing verdict of a question's test cell, or else its last."""
        self.verdicts.clear()
        self.run(self.cells[f"check_{question}"])
        return next((verdict for verdict in self.verdicts if not verdict.passed), self.verdicts[-1])

    def answer_all(self, **answers):
        """Run every cell, with `answers` in place of the master's. Gives each question's verdict."""
        verdicts = {}
        for name, source in self.cells.items():
            if name.startswith("check_"):
                verdicts[name.removeprefix("check_")] = self.check(name.removeprefix("check_"))
            else:
                self.run(answers.get(name, source))
        return verdicts

    def attempt(self, question, code):
        """The verdict on `code`, and its answer, in a solved notebook. The notebook is left solved."""
        before = dict(self.variables)
        self.run(code)
        verdict, answer = self.check(question), self.variables[question]
        self.variables.clear()
        self.variables.update(before)
        self.variables["check"]._carried.pop(question, None)
        return verdict, answer
