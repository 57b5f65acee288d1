"""Run the master's checks in the grader's own process, on values fetched from the student's.

Nothing that a student's code redefines, patches or prints can then change a check or its verdict.
"""

import builtins
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import astuple, dataclass, field, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

import helpers
from helpers.cellcode import marked_lines, parsed
from helpers.checks.answers import Failure, Outcome
from helpers.checks.cells import failed_test, plain_points, run_checks
from helpers.checks.checker import Checker, Record, latest_record
from helpers.checks.code.journal import Journal
from helpers.checks.code.search import MOST_CODE, Change, Search
from helpers.checks.code.slips import SLIPS
from helpers.checks.code.statements import Statement, needs
from helpers.checks.code.working import MOST_FITS, Working
from helpers.checks.graph.comparison import Opaque
from helpers.checks.start import beginning_with
from helpers.checks.verdict import Status, Verdict
from helpers.grading.engine.master_files import beside_its_files
from helpers.grading.notebook.intake import Held
from helpers.grading.notebook.master import Master, MasterCell
from helpers.grading.sandbox.codec import decode, pack
from helpers.grading.sandbox.process import Process, Stopped

MOST_BATCHES = 500
COMMON = {"check", "np", "pd", *helpers.__all__, *dir(builtins)}
MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)


@dataclass(frozen=True)
class Marked:
    """A test cell's result."""

    score: float
    verdict: Verdict
    fault: str = ""  # set when the test itself broke, which the instructor must hear of
    is_hidden: bool = False  # it failed in a part that the student could not run
    obstacle: str = ""  # what kept the answer's code from running here, and might not elsewhere
    record: Record | None = None  # of its first check
    prompt: str = ""  # the question as the student had it, if it has been changed since
    error: str = ""  # what else stopped the answer's cell


@dataclass
class Remote:
    """Answers in the student's process."""

    process: Process
    seconds: float
    hide_errors: bool = False

    def get(self, name: str) -> Any:
        if not (found := self.process.ask("get", self.seconds, name=name)):
            raise KeyError(name)
        return _read(lambda: decode(found[0]))

    def call(self, name: str, args: list[Any]) -> Outcome:
        reply = self.process.ask("call", self.seconds, name=name, args=pack(args))
        outcome = _read(
            lambda: Outcome(
                decode(reply["value"]), str(reply["error"])[:500], tuple(map(str, reply["called"]))
            )
        )
        # An error's message could carry hidden data into the feedback.
        return replace(outcome, error=outcome.error.partition(":")[0][:40]) if self.hide_errors else outcome

    def trouble(self, names: set[str]) -> dict[str, Any]:
        reply = self.process.ask("trouble", self.seconds, names=sorted(names))
        return _read(lambda: {"obstacle": str(reply[0])[:300], "error": str(reply[1])[:300]})

    def inquire(self, name: str, earlier: Sequence[str]) -> RemoteInquiry:
        return RemoteInquiry(
            self, str(self.process.ask("inquire", self.seconds, name=name, earlier=earlier))[: 4 * MOST_CODE]
        )


@dataclass(frozen=True)
class RemoteInquiry:
    """Values come here to be compared, so that the right one never goes to the student's process."""

    remote: Remote
    code: str

    def variants(self, search: Search) -> Iterator[tuple[Change, Any]]:
        request = {"search": [search.stated, pack(search.args), search.after and astuple(search.after)]}
        # An edit's text could carry a hidden test's data into the feedback.
        for _ in range(0 if self.remote.hide_errors else MOST_BATCHES):
            if not (batch := self.remote.process.ask("variants", self.remote.seconds, **request)):
                return
            yield from _read(partial(_variants, batch))
            request = {}

    def working(self, args: list[Any] | None = None) -> Working | None:
        reply = self.remote.process.ask("working", self.remote.seconds, args=pack(args))
        if reply is None or self.remote.hide_errors:
            return None
        fits = _read(
            lambda: [(str(formula)[:300], list(labels)) for formula, labels in reply["fits"][:MOST_FITS]]
        )
        return Working(
            _read(lambda: {code: np.array(value, float) for code, value in reply["values"].items()}), fits
        )

    def elsewhere(self, assignment: str, student_id: str, change: Change | None = None) -> Any:
        request = {"assignment": assignment, "student_id": student_id, "change": change and astuple(change)}
        reply = self.remote.process.ask("elsewhere", self.remote.seconds, **request)
        return _read(lambda: decode(reply))


def _variants(batch: Any) -> list[tuple[Change, Any]]:
    return [(Change(*map(str, change)), decode(value)) for change, value in batch if change[0] in SLIPS]


def _read(read: Callable[[], Any]) -> Any:
    try:
        return read()
    except MALFORMED:
        raise Stopped("gave an answer that cannot be read") from None


class Variables(dict[str, Any]):
    """The judge's namespace. A name that it lacks is fetched from the student."""

    def __init__(self, remote: Remote) -> None:
        super().__init__(__name__="__judge__")
        self.remote = remote

    def __missing__(self, name: str) -> Any:
        if hasattr(builtins, name):
            raise KeyError(name)
        if isinstance(value := self.remote.get(name), Failure):
            raise KeyError(name)
        if not (isinstance(value, Opaque) and value.callable):
            return value

        def call(*args: Any) -> Any:
            outcome = self.remote.call(name, list(args))
            assert not outcome.error, outcome.error
            return outcome.value

        return call


@lru_cache(maxsize=128)
def _stands_alone(test: MasterCell) -> bool:
    """Whether it uses nothing that could differ between students."""
    source = test.full_source
    return ".value" not in source and needs(map(Statement, parsed(source).body)) <= COMMON


@lru_cache(maxsize=64)
def _store(*key: object) -> dict[Any, Any]:
    return {}


@dataclass
class Judge:
    """The `Host` that `helpers.checks` reports to during grading."""

    answers: Remote
    master: Master
    keeps_first_rows: bool
    place: int | None = None
    journal: Journal = field(default_factory=Journal)
    verdicts: list[Verdict] = field(default_factory=list)
    running: MasterCell | None = None

    def __post_init__(self) -> None:
        self.scope = Variables(self.answers)

    @property
    def turns(self) -> dict[str, int]:
        """Which draw of each sample the student gets."""
        return getattr(self.scope.get("check"), "_turns", {})

    def shared(self, key: object) -> dict[Any, Any]:
        return _store(self.running, key) if self.running and _stands_alone(self.running) else {}

    def report(self, verdict: Verdict) -> None:
        self.verdicts.append(verdict)

    def show(self, bundle: dict[str, Any]) -> None:
        """The gradebook has the score."""

    def _run(self, source: str, goes_on: Callable[[int], bool] = bool) -> Exception | None:
        with (
            redirect_stdout(None),
            beside_its_files(self.master),
            beginning_with(partial(Checker, host=self)),
        ):
            error = run_checks(source, self.scope, goes_on)
        if isinstance(error, Stopped):
            raise error
        return error

    def follow(self, source: str) -> None:
        """Run one of the master's locked cells here too. Its output comes from the student's process."""
        self.running = None
        if error := self._run(source):
            raise Held(f"the set-up cell fails with {type(error).__name__}: {error}")

    def mark(self, test: MasterCell) -> Marked:
        """Points need proof: the cell ran to its end, and every check in it reported a pass."""
        self.place, self.running = 0 if self.place is None else self.place + 1, test
        if not test.checks:
            return self._mark_plain(test)
        marked, check = self._mark_checks(test), self.scope.get("check")
        return (
            replace(marked, record=latest_record(check, test.checks[0]))
            if isinstance(check, Checker)
            else marked
        )

    def _mark_checks(self, test: MasterCell) -> Marked:
        name, hidden = test.checks[0], marked_lines(test.full_source, "HIDDEN TESTS")
        self.verdicts.clear()

        def goes_on(line: int) -> bool:
            if not all(verdict.passed for verdict in self.verdicts):
                return False
            self.answers.hide_errors = line in hidden
            return True

        error = self._run(test.full_source, goes_on)
        is_hidden = self.answers.hide_errors
        if failed := [verdict for verdict in self.verdicts if not verdict.passed]:
            return Marked(0, failed[0], is_hidden=is_hidden)
        if error:
            is_fault = not isinstance(error, AssertionError | NameError)
            return Marked(
                0,
                failed_test(name),
                f"its test raised {type(error).__name__}: {error}"[:200] * is_fault,
                is_hidden,
            )
        if {verdict.name for verdict in self.verdicts} != set(test.checks):
            return Marked(0, Verdict(name, Status.NOT_YET, "The check did not run."), "its check did not run")
        # The first verdict is the visible check's, which says nothing of hidden data.
        return Marked(test.points, self.verdicts[0])

    def _mark_plain(self, test: MasterCell) -> Marked:
        """A test of plain asserts needs the student's live objects, so it runs beside them."""
        reply = self.answers.process.ask("test", self.answers.seconds, source=test.full_source)
        score = plain_points(reply.get("value", False) if isinstance(reply, dict) else False, test.points)
        if score == test.points:
            return Marked(score, Verdict(test.id, Status.CORRECT))
        return Marked(score, Verdict(test.id, Status.NOT_YET, "This did not pass all of the tests."))
