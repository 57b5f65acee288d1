"""The `check` object of an assignment notebook."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
lazy from IPython.utils.capture import capture_output  # a grader's process does without IPython

from helpers.checks.answers import Failure, unattempted
from helpers.checks.apart import choose_rows
from helpers.checks.cells import failed_test, run_checks
from helpers.checks.graph.comparison import Opaque, Precision
from helpers.checks.graph.quantity import Quantity, World, constant
from helpers.checks.graph.samples import Drawer, Sample, normal_id, seed_for
from helpers.checks.hosts import Host
from helpers.checks.judging.case import Setting
from helpers.checks.judging.choices import judge_choice
from helpers.checks.judging.diagnosis import stopped
from helpers.checks.judging.figures import FigureQuestion
from helpers.checks.judging.follow_through import Finding
from helpers.checks.judging.functions import FunctionQuestion, judge_predictor
from helpers.checks.judging.values import judge_value
from helpers.checks.quantities.asking import Asked, Models
from helpers.checks.score import Line, plain_line, score_box
from helpers.checks.sealing import unseal
from helpers.checks.verdict import CheckFailed, Status, Verdict
from helpers.errors import DataError, suggest
from helpers.history import Diary
from helpers.ols import AnyFit, lm

CHANGED_ID = "You changed STUDENT_ID after the data was drawn. Run all the cells again from the top."
OUTDATED = "You ran this answer's cell before the one that gives `{}`. Run it again, and then this check."


@dataclass(frozen=True)
class Question:
    name: str
    judge: Callable[[Any, Setting], Finding]
    quantity: Quantity | None = None  # None for a letter or a function, which do not depend on the rows
    returns: Quantity | None = None  # a function's result


@dataclass(frozen=True)
class Record:
    """A question's latest check."""

    question: Question
    place: float
    cell: int  # the journal's count at the time
    answer: Any
    finding: Finding


class Checker(Drawer):
    def __init__(
        self, assignment: str, student_id: str, exam: bool, host: Host, diary: Diary | None = None
    ) -> None:
        super().__init__(assignment, student_id)
        self._host, self._exam, self._diary = host, exam, diary
        self._models: dict[str, Models] = {}
        self._functions: dict[str, FunctionQuestion] = {}
        self._asked: Counter[object] = Counter()  # how often each test has tried each function
        self._scoring: list[Verdict] | None = None  # where verdicts go while the score is added up
        self._records: dict[tuple[int | None, str], Record] = {}
        self._turns: dict[str, int] = {}
        self._unmet: dict[str, str] = {}

    def model(
        self, formula: str, data: str | None = None, using: Callable[..., AnyFit] = lm, **options: Any
    ) -> Asked:
        """`formula` on the training rows of the sample called `data`: by default, the first one drawn.

        It is fitted by `using(formula, rows, **options)`, so `weights="size"` gives weighted least squares.
        """
        return self._on(data)(formula, using, **options)

    def __call__(
        self, name: str, expected: Any, *, decimals: int | None = None, within: float | None = None
    ) -> None:
        """Check the variable `name` against a quantity."""
        quantity, precision = constant(expected), Precision(decimals, within)
        if hasattr(type(quantity.value), "predict_with"):  # a fit is known by its coefficients
            quantity = quantity.then(lambda fit: fit.coef)
        self._ask(
            Question(
                name,
                lambda answer, setting: judge_value(name, answer, quantity, precision, setting),
                quantity,
            )
        )

    def choice(self, name: str, right: str = "", why: dict[str, str] | None = None, sealed: str = "") -> None:
        """Check a letter. `why` has a sentence for every option. `sealed` may hold both."""
        right, why = unseal(name, sealed) if sealed else (right, why)

        def judge(answer: Any, _: Setting) -> Finding:
            if isinstance(answer, Failure):
                return Finding(stopped(name, answer, 'A letter goes in quotes, as in "a".'))
            return Finding(judge_choice(name, answer, right, why or {}, self._exam))

        self._ask(Question(name, judge))

    def figure(self, name: str, x: Any, y: Any, *more: Any) -> None:
        """Check that the axes `name` show `y` against `x`, with any `more` series, and are labelled."""
        figure = FigureQuestion(name, constant(x), [constant(each) for each in (y, *more)])
        self._ask(Question(name, lambda *given: Finding(figure.judge(*given)), figure.ys[0]))

    def function(
        self, name: str, given: Sequence[Any], returns: Quantity, forbid: Sequence[str] | None = None
    ) -> None:
        """Call the student's function with `given`, on three other samples, and expect `returns`.

        It may call nothing in `helpers` and no ready-made fit, or else none of the names in `forbid`.
        """
        samples = [models.sample for models in self._models.values()]
        self._asked[turn := (self._host.place, name)] += 1
        trials = self._host.shared((name, self._asked[turn], *(each.population for each in samples)))
        self._functions[name] = FunctionQuestion(
            name, list(map(constant, given)), returns, forbid, [each.parts for each in samples], trials
        )
        self.again(name, seed=0)

    def again(self, name: str, seed: int) -> None:
        """Repeat a `function` check on three more samples: a hidden test."""
        function = self._functions[name]
        self._ask_function(
            name, lambda setting: function.judge(range(seed, seed + 3), setting), function.returns
        )

    def predictor(
        self, name: str, response: str, ratio: float, new: pd.DataFrame | None = None, data: str | None = None
    ) -> None:
        """Expect `name(train, new)` to reach `ratio` of the baseline's MAE on the test rows, or on `new`."""
        parts = self._on(data).sample.parts.value
        train, rows = parts["train"], parts["test"] if new is None else new
        self._ask_function(
            name,
            lambda setting: Finding(
                judge_predictor(name, setting.answers, train, rows, response, ratio, self._exam)
            ),
        )

    def sealed(self, *names: str, key: str) -> None:
        """Run a test cell that the release has hidden in `key`."""
        self._run(names[0], *unseal(names[0], key))

    def score(self, points: Mapping[str, float] | None = None, *, key: str = "") -> None:
        """Show the score that the answers would get now. A release puts all the master's tests in `key`."""
        with capture_output():  # the student's functions may print and draw
            if key:
                lines = [self._line_of_test(place, *test) for place, test in enumerate(unseal("score", key))]
            else:
                names = points or dict.fromkeys((record.question.name for record in self._in_order()), 1)
                lines = [self._line_of_name(name, names[name]) for name in names]
        self._host.show(score_box(lines, "points" if key or points else "checks", self._exam, self._notes()))

    def _notes(self) -> list[str]:
        """Why the score may not be the one that grading gives."""
        if self._id_has_changed():
            return [CHANGED_ID]
        names = (record.question.name for record in self._in_order() if record.question.quantity)
        if any(map(self._host.journal.outdated_by, names)):
            return [
                "Some answers are older than the cells that they use. Run all the cells again from the top."
            ]
        is_blank = not self._id and self._variable("STUDENT_ID", None) is not None
        return ["`STUDENT_ID` is blank, so these are the default rows."] * is_blank

    def _choose(self, name: str, first: Sample, apart: Any) -> Sample:
        turn, models = 0, Models(first)
        if apart and not self._host.keeps_first_rows:
            rule = eval(unseal("apart", apart), self._host.scope) if isinstance(apart, str) else apart
            with np.errstate(all="ignore"):
                turn, models, self._unmet[name] = choose_rows(first, rule)
        self._turns[name], self._models[name] = turn, models
        return models.sample

    def _on(self, name: str | None) -> Models:
        if not self._models:
            raise DataError("There is no data to check against. Call check.draw in the set-up cell.")
        if name is not None and name not in self._models:
            raise DataError(f"No sample is called {name!r}. {suggest(name, self._models)}")
        return self._models[name or next(iter(self._models))]

    def _rows_of(self, student_id: str) -> World:
        samples = {name: models.sample for name, models in self._models.items()}
        seeds = {name: seed_for(self._assignment, name, student_id) for name in samples}
        return World({each.parts: each.draw(seeds[name], each.size) for name, each in samples.items()})

    def _ask_function(
        self, name: str, judge: Callable[[Setting], Finding], returns: Quantity | None = None
    ) -> None:
        def judge_if_function(answer: Any, setting: Setting) -> Finding:
            if isinstance(answer, Failure):
                return Finding(stopped(name, answer))
            if isinstance(answer, Opaque) and answer.callable:
                return judge(setting)
            message = f"This should be a function. Define it with `def {name}(...):`."
            return Finding(Verdict(name, Status.NOT_YET, message))

        self._ask(Question(name, judge_if_function, returns=returns))

    def _ask(self, question: Question) -> None:
        key = (self._host.place, question.name)
        if self._scoring is not None:
            self._scoring.append(self._judge(key, question, explains=False))
            return
        self._catch_up(key)
        verdict = self._judge(key, question, explains=True)
        if verdict.status is Status.NOT_YET and self._id_has_changed():
            verdict = Verdict(question.name, Status.NOT_YET, CHANGED_ID)
        elif (
            verdict.status is Status.NOT_YET
            and question.quantity
            and (used := self._host.journal.outdated_by(question.name))
        ):
            verdict = Verdict(question.name, Status.NOT_YET, OUTDATED.format(used))
        elif self._diary and not self._exam and verdict.status is not Status.NOT_ATTEMPTED:
            self._diary(question.name, verdict.passed, verdict.mistake)
        self._host.report(replace(verdict, topic=verdict.topic or self._assignment))

    def _catch_up(self, key: tuple[int | None, str]) -> None:
        """Look again at the earlier answers, from the first that has been revised since its check."""
        is_stale = False
        for record in self._above(key):
            is_stale = is_stale or self._host.journal.since(record.question.name, record.cell) == "revised"
            if is_stale:
                self._judge(self._key_of(record), record.question, explains=False)

    @np.errstate(all="ignore")
    def _judge(self, key: tuple[int | None, str], question: Question, explains: bool) -> Verdict:
        name, before, journal = question.name, self._records.get(key), self._host.journal
        answer, cell = self._variable(name, None), journal.count
        if before and not explains and journal.since(name, before.cell) == "reused":
            if not question.quantity:
                return before.finding.verdict
            answer, cell = before.answer, before.cell
        earlier = [record.finding for record in self._above(key)]
        if unattempted(answer):
            finding = Finding(Verdict(name, Status.NOT_ATTEMPTED))
        else:
            setting = Setting(
                self._assignment, self._host.answers, earlier, self._rows_of, self._exam, explains
            )
            finding = question.judge(answer, setting)
        self._records[key] = Record(question, self._place(key), cell, deepcopy(answer), finding)
        return finding.verdict

    def _place(self, key: tuple[int | None, str]) -> float:
        """Where the notebook does not give the tests' order, it is that in which they were first run."""
        if key in self._records:
            return self._records[key].place
        return len(self._records) if key[0] is None else key[0] + len(self._records) / 1e6

    def _in_order(self) -> list[Record]:
        return sorted(self._records.values(), key=lambda record: record.place)

    def _above(self, key: tuple[int | None, str]) -> list[Record]:
        place = self._place(key)
        return [record for record in self._in_order() if record.place < place]

    def _key_of(self, record: Record) -> tuple[int | None, str]:
        return next(key for key, each in self._records.items() if each is record)

    def _run(self, name: str, place: int, source: str) -> None:
        outer, self._host.place = self._host.place, place
        self._host.scope["check"] = self
        try:
            error = run_checks(source, self._host.scope)
        finally:
            self._host.place = outer
        if isinstance(error, CheckFailed):
            raise error
        if error and self._scoring is not None:
            self._scoring.append(failed_test(name))
        elif error and all(r.finding.verdict.passed for (at, _), r in self._records.items() if at == place):
            if not isinstance(error, AssertionError | NameError):
                raise error
            self._host.report(failed_test(name))

    @contextmanager
    def _collecting(self) -> Iterator[list[Verdict]]:
        self._scoring = []
        try:
            yield self._scoring
        finally:
            self._scoring = None

    def _line_of_test(self, place: int, name: str, points: float, source: str, has_checks: bool) -> Line:
        if not has_checks:
            return plain_line(name, points, source, self._host)
        with self._collecting() as verdicts:
            self._run(name, place, source)
        return self._line(points, verdicts, [r for (at, _), r in self._records.items() if at == place])

    def _line_of_name(self, name: str, points: float) -> Line:
        keys = [key for key in self._records if key[1] == name]
        verdicts = [self._judge(key, self._records[key].question, explains=False) for key in keys]
        unchecked = [Verdict(name, Status.NOT_ATTEMPTED)]
        return self._line(points, verdicts or unchecked, [self._records[key] for key in keys])

    def _line(self, points: float, verdicts: list[Verdict], records: list[Record]) -> Line:
        verdict = next((each for each in verdicts if not each.passed), verdicts[0])
        if verdict.passed and any(record.question.quantity for record in records) and self._id_has_changed():
            return Line(verdict.name, points, 0, Status.NOT_YET)
        return Line(verdict.name, points, points * verdict.passed, verdict.status)

    def _id_has_changed(self) -> bool:
        return normal_id(self._variable("STUDENT_ID", self._id)) != self._id

    def _variable(self, name: str, default: Any) -> Any:
        try:
            return self._host.answers.get(name)
        except KeyError:
            return default


def questions_of(check: Checker) -> list[Question]:
    """Those asked so far, in order."""
    return [record.question for record in check._in_order()]


def never_apart(check: Checker) -> list[str]:
    """The mistakes under `apart=` that no draw could separate."""
    return list(filter(None, check._unmet.values()))


def latest_record(check: Checker, name: str) -> Record | None:
    return next((record for record in reversed(check._in_order()) if record.question.name == name), None)
