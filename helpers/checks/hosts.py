"""Where a check runs: in the student's own kernel, or in the grader beside the student's process."""

import os
from collections.abc import Mapping
from typing import Any, Protocol

lazy from IPython.core.getipython import get_ipython
lazy from IPython.display import display  # a grader's process does without IPython

from helpers.checks.answers import Answers, Namespace
from helpers.checks.code.journal import Journal
from helpers.checks.verdict import CheckFailed, Status, Verdict

NO_VALIDATING = (
    "This is an exam, so Validate cannot tell you whether your answers are right. This answer has the right "
    "form, and so has every other that is not listed here."
)
_journals: dict[object, Journal] = {}


class Host(Protocol):
    place: int | None  # of the test that is running, among the assignment's, if that is known
    keeps_first_rows: bool  # the work was begun on a release whose rows were not chosen with `apart`

    @property
    def answers(self) -> Answers: ...

    @property
    def scope(self) -> dict[str, Any]:
        """The globals of a test's code."""

    @property
    def journal(self) -> Journal:
        """It is empty where cells are run only once, from the top."""

    def shared(self, key: object) -> dict[Any, Any]:
        """A store that lasts from one student to the next, if the running test means the same for all."""

    def report(self, verdict: Verdict) -> None: ...

    def show(self, bundle: dict[str, Any]) -> None: ...


class Kernel:
    """The notebook that is running in this process."""

    place: int | None = None
    keeps_first_rows = False

    def __init__(self, variables: Mapping[str, Any], journal: Journal | None = None) -> None:
        self.journal = journal or _shells_journal()
        self.answers = Namespace(variables, self.journal)
        self.scope = _Overlay(variables)
        # nbgrader's Validate would say that an exam passes all its tests, unless one of them fails.
        self._owes_warning = os.environ.get("NBGRADER_EXECUTION") == "validate"

    def shared(self, key: object) -> dict[Any, Any]:
        return {}

    def report(self, verdict: Verdict) -> None:
        if not verdict.passed and os.environ.get("NBGRADER_EXECUTION"):
            raise CheckFailed(verdict.bundle()["text/plain"])
        if verdict.status is Status.RECORDED and self._owes_warning:
            self._owes_warning = False
            raise CheckFailed(NO_VALIDATING)
        self.show(verdict.bundle())

    def show(self, bundle: dict[str, Any]) -> None:
        display(bundle, raw=True)


class _Overlay(dict[str, Any]):
    """A sealed test reads the notebook's variables, and keeps its own to itself."""

    def __init__(self, variables: Mapping[str, Any]) -> None:
        super().__init__(__name__="__check__")
        self.variables = variables

    def __missing__(self, name: str) -> Any:
        return self.variables[name]


def _shells_journal() -> Journal:
    """One for the life of the kernel, however often the set-up cell is run."""
    if (shell := get_ipython()) not in _journals:
        _journals[shell] = Journal()
        if shell:
            _journals[shell].follow(shell)
    return _journals[shell]
