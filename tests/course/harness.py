"""Run a master's code in this process, for any student id, and try wrong answers on it."""

import contextlib
import io
import os
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest

from helpers.cellcode import checked_names
from helpers.checks.checker import Checker
from helpers.checks.code.journal import Journal
from helpers.checks.hosts import Kernel
from helpers.checks.start import beginning_with
from helpers.grading.notebook.release import for_students

plt.switch_backend("agg")  # a desktop's would open windows
ROOT = Path(__file__).parents[2]
ASSIGNMENTS = sorted(path.parent.name for path in ROOT.glob("source/*/*.ipynb"))


# `make sweep` tries everything that `make test` tries a sample of.
IS_SWEEP = "HELDOUT_SWEEP" in os.environ
sweep_only = pytest.mark.skipif(not IS_SWEEP, reason="it is slow: run make sweep")


def sample(cases, *kept):
    return list(cases) if IS_SWEEP else list(kept)


def student_ids():
    """The default data, and some ids: as many as HELDOUT_IDS says, if it is set."""
    return ["", *(f"student{i}" for i in range(int(os.environ.get("HELDOUT_IDS", 11 if IS_SWEEP else 1))))]


@dataclass(frozen=True)
class Try:
    """Code that a student might put in the answer cell, and the mistake to be named: None if it is right."""

    question: str
    code: str
    mistake: str | None


@cache
def read_notebook(path):
    return nbformat.read(path, 4)


def master(assignment):
    return read_notebook(ROOT / "source" / assignment / f"{assignment}.ipynb")


@cache
def cell_names(assignment):
    """A question that took another's place has that one's cell ids, and a variable of its own."""
    tests = [cell for cell in master(assignment).cells if cell.id.startswith("check_")]
    names = {cell.id.removeprefix("check_"): checked_names(cell.source)[0] for cell in tests}
    return names | {f"check_{old}": f"check_{new}" for old, new in names.items()}


@cache
def compiled(source):
    return compile(source, "<cell>", "exec")


@cache
def release(assignment):
    return for_students(master(assignment), assignment)


class Student(Kernel):
    """A notebook with the master's answers. With `released`, its other cells are as a student gets them."""

    def __init__(self, assignment, student_id="", released=False):
        self.cells, names = {}, cell_names(assignment)
        for cell, given in zip(master(assignment).cells, release(assignment).cells, strict=True):
            # Figures are slow, and the tests with a real kernel draw them.
            if cell.cell_type == "code" and (
                cell.metadata.nbgrader.solution or "plots.show(" not in cell.source
            ):
                is_given = released and not cell.metadata.nbgrader.solution
                self.cells[names.get(cell.id, cell.id)] = (given if is_given else cell).source
        self.cells["student_id"] = f"STUDENT_ID = {student_id!r}"
        self.variables = {"__name__": "__main__"}
        super().__init__(self.variables, Journal())
        self.verdicts, self.shown = [], []

    def report(self, verdict):
        self.verdicts.append(verdict)

    def show(self, bundle):
        self.shown.append(bundle)

    def run(self, source, cell=None, may_fail=False):
        self.journal.start(source, cell)
        try:
            with contextlib.redirect_stdout(io.StringIO()), beginning_with(partial(Checker, host=self)):
                exec(compiled(source), self.variables)
        except Exception as error:
            self.journal.finish(error)
            if not may_fail:
                raise
        self.journal.finish(None)
        plt.close("all")  # as a notebook does after each cell

    def check(self, question):
        """The first failing verdict of a question's test cell, or else its last."""
        self.verdicts.clear()
        self.run(self.cells[f"check_{question}"], f"check_{question}")
        return next((verdict for verdict in self.verdicts if not verdict.passed), self.verdicts[-1])

    def answer_all(self, until=None, **answers):
        """Run every cell above `until`, with `answers` in place of the master's. Gives each verdict."""
        verdicts = {}
        for name, source in takewhile(lambda cell: cell[0] != until, self.cells.items()):
            if name.startswith("check_"):
                verdicts[name.removeprefix("check_")] = self.check(name.removeprefix("check_"))
            else:
                self.run(answers.get(name, source), name, may_fail=bool(answers))
        return verdicts

    def attempt(self, question, code):
        """The verdict on `code`, and its answer. The notebook is left as it was."""
        checker = self.variables["check"]
        variables, cells, records = dict(self.variables), list(self.journal.cells), dict(checker._records)
        self.run(code, question, may_fail=True)
        verdict, answer = self.check(question), self.variables.get(question)
        self.variables.clear()
        self.variables.update(variables)
        self.journal.cells, checker._records = cells, records
        return verdict, answer

    def score(self):
        """The title of the score cell."""
        self.run(self.cells["score"], "score")
        return self.shown[-1]["text/plain"].partition("\n")[0]
