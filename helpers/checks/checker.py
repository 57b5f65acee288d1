"""The `check` object of an assignment notebook."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from inspect import signature
from typing import Any, Protocol

import pandas as pd

from helpers.checks import quantities  # noqa: F401 (fills the register)
from helpers.checks.answers import Answers, Namespace, Opaque
from helpers.checks.choices import judge_choice, unseal
from helpers.checks.comparison import Precision
from helpers.checks.diagnosis import Carried, check_form, diagnose, unattempted
from helpers.checks.functions import FunctionQuestion, judge_predictor
from helpers.checks.model import REGISTER, Model
from helpers.checks.quantity import Quantity, constant
from helpers.checks.samples import Sample, normal_id, seed_for
from helpers.checks.verdict import LOOKS, CheckFailed, Status, Verdict, box
from helpers.datasets import load
from helpers.errors import DataError, suggest

# A grader that keeps the student's code in another process puts its own Host in the namespace, by this name.
HOST = "__heldout_host__"


class Host(Protocol):
    """Where answers come from, and where verdicts go."""

    @property
    def answers(self) -> Answers: ...

    def report(self, verdict: Verdict) -> None: ...

    def show(self, bundle: dict[str, Any]) -> None: ...


class Kernel:
    """The notebook that is running in this process."""

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.answers = Namespace(variables)

    def report(self, verdict: Verdict) -> None:
        if not verdict.passed and os.environ.get("NBGRADER_EXECUTION"):
            raise CheckFailed(verdict.bundle()["text/plain"])
        self.show(verdict.bundle())

    def show(self, bundle: dict[str, Any]) -> None:
        from IPython.display import display  # a grader's process does without IPython

        display(bundle, raw=True)


def begin(assignment: str, student_id: object = "", *, exam: bool = False) -> "Checker":
    """The checker for the calling notebook. The assignment's name and the id pick the student's data."""
    variables = sys._getframe(1).f_globals
    return Checker(assignment, normal_id(student_id), variables.get(HOST) or Kernel(variables), exam)


def list_quantities() -> None:
    """Print everything that `check.model(...)` can be asked for."""
    for name, recipe in sorted(REGISTER.items()):
        parameters = list(signature(recipe).parameters.values())[1:]
        arguments = ", ".join(str(each.replace(annotation=each.empty)) for each in parameters)
        print(f"{name}({arguments})\n    {(recipe.__doc__ or '').splitlines()[0]}")


class Checker:
    def __init__(self, assignment: str, student_id: str, host: Host, exam: bool = False) -> None:
        self._assignment, self._id, self._host, self._exam = assignment, student_id, host, exam
        self._samples: dict[str, Sample] = {}
        self._models: dict[tuple[str, Sample], Model] = {}
        self._functions: dict[str, FunctionQuestion] = {}
        self._carried: dict[str, list[Carried]] = {}
        self._verdicts: dict[str, Verdict] = {}

    def draw(
        self,
        data: str | pd.DataFrame,
        size: int,
        *,
        train: float | None = None,
        columns: Sequence[str] | None = None,
        complete: bool = True,
        group: str | None = None,
        time: str | None = None,
        name: str | None = None,
    ) -> Any:
        """The student's own `size` rows, or groups, of a data set. With `train`, a share, they come split.

        Rows with a missing value in `columns` are never drawn, unless `complete` is False.
        """
        name = name or (data if isinstance(data, str) else "data")
        source = load(data) if isinstance(data, str) else data.copy()
        source = source if columns is None else source[list(columns)]
        seed = seed_for(self._assignment, name, self._id)
        sample = Sample(source.dropna() if complete else source, seed, size, train, group, time)
        self._samples[name] = sample
        parts = sample.parts.value
        return parts["all"].copy() if train is None else (parts["train"].copy(), parts["test"].copy())

    def model(self, formula: str, data: str | None = None) -> Model:
        """`formula` on the training rows of the sample called `data`: by default, the first one drawn."""
        sample = self._sample(data)
        return self._models.setdefault((formula, sample), Model(formula, sample))

    def __call__(
        self, name: str, expected: Any, *, decimals: int | None = None, within: float | None = None
    ) -> None:
        """Check the variable `name` against a quantity."""
        quantity, precision = constant(expected), Precision(decimals, within)

        def judge(answer: Any) -> Verdict:
            if self._exam:
                return check_form(name, answer, quantity.value)
            earlier = [each for others in self._carried.values() for each in others]
            verdict, self._carried[name] = diagnose(name, answer, quantity, precision, earlier, {})
            return verdict

        self._carried.pop(name, None)
        self._check(name, judge)

    def choice(self, name: str, right: str = "", why: dict[str, str] | None = None, sealed: str = "") -> None:
        """Check a letter. `why` has a sentence for every option. A release has `sealed` in place of both."""
        right, why = unseal(name, sealed) if sealed else (right, why or {})
        self._check(name, lambda answer: judge_choice(name, answer, right, why, self._exam))

    def function(
        self, name: str, given: Sequence[Any], returns: Quantity, forbid: Sequence[str] | None = None
    ) -> None:
        """Call the student's function with `given`, on three other samples, and expect `returns`.

        It may call nothing in `helpers` and no ready-made fit, or else none of the names in `forbid`.
        """
        self._functions[name] = FunctionQuestion(name, [constant(each) for each in given], returns, forbid)
        self._carried.pop(name, None)
        self.again(name, seed=0)

    def again(self, name: str, seed: int) -> None:
        """Repeat a `function` check on three more samples: a hidden test."""
        question, seeds = self._functions[name], range(seed, seed + 3)

        def judge() -> Verdict:
            verdict = question.judge(self._host.answers, seeds, self._exam)
            if not self._carried.get(name):
                self._carried[name] = question.carried(self._host.answers, verdict)
            return verdict

        self._check_function(name, judge)

    def predictor(
        self, name: str, response: str, ratio: float, new: pd.DataFrame | None = None, data: str | None = None
    ) -> None:
        """Expect `name(train, new)` to reach `ratio` of the baseline's MAE on the test rows, or on `new`."""
        parts = self._sample(data).parts.value
        rows = parts["test"] if new is None else new
        self._check_function(
            name,
            lambda: judge_predictor(
                name, self._host.answers, parts["train"], rows, response, ratio, self._exam
            ),
        )

    def score(self, points: Mapping[str, float] | None = None) -> None:
        """Show the score so far. A release fills in `points` from the master."""
        points = points or dict.fromkeys(self._verdicts, 1)
        status = {
            n: self._verdicts[n].status if n in self._verdicts else Status.NOT_ATTEMPTED for n in points
        }
        done = Status.RECORDED if self._exam else Status.CORRECT
        earned = sum(points[name] for name in points if status[name] is done)
        lines = [
            f"{each.value}: {', '.join(f'`{name}`' for name in points if status[name] is each)}."
            for each in (Status.NOT_YET, Status.NOT_ATTEMPTED)
            if each in status.values()
        ]
        title = (
            f"{'Answered' if self._exam else 'Score so far'}: {earned:g} of {sum(points.values()):g} points"
        )
        text = " ".join([*lines, "Written answers are not counted here."])
        self._host.show(box(title, text, LOOKS[Status.RECORDED][1]))

    def _sample(self, name: str | None) -> Sample:
        if not self._samples:
            raise DataError("There is no data to check against. Call check.draw in the set-up cell.")
        if name is not None and name not in self._samples:
            raise DataError(f"No sample is called {name!r}. {suggest(name, self._samples)}")
        return self._samples[name or next(iter(self._samples))]

    def _check_function(self, name: str, judge: Callable[[], Verdict]) -> None:
        wrong = Verdict(
            name, Status.NOT_YET, f"This should be a function. Define it with `def {name}(...):`."
        )
        self._check(name, lambda answer: judge() if isinstance(answer, Opaque) and answer.callable else wrong)

    def _check(self, name: str, judge: Callable[[Any], Verdict]) -> None:
        answer = self._variable(name, None)
        verdict = Verdict(name, Status.NOT_ATTEMPTED) if unattempted(answer) else judge(answer)
        if verdict.status is Status.NOT_YET and normal_id(self._variable("STUDENT_ID", self._id)) != self._id:
            note = "You changed STUDENT_ID after the data was drawn. Run all the cells again from the top."
            verdict = Verdict(name, Status.NOT_YET, note)
        self._verdicts[name] = verdict
        self._host.report(verdict)

    def _variable(self, name: str, default: Any) -> Any:
        try:
            return self._host.answers.get(name)
        except KeyError:
            return default
