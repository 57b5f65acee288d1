"""Checks that call a student's function on data other than the notebook's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.checks.answers import Answers, Outcome
from helpers.checks.comparison import Precision, WrongForm, as_value, exact, readings
from helpers.checks.diagnosis import Carried, check_form, diagnose, holds, unattempted
from helpers.checks.quantity import Quantity
from helpers.checks.verdict import Status, Verdict
from helpers.validation import mae

LIBRARIES = {"sklearn", "statsmodels"}
READY_MADE = {"polyfit", "linregress", "linear_regression", "curve_fit", "fit"}


@dataclass(frozen=True)
class FunctionQuestion:
    name: str
    given: Sequence[Quantity]
    returns: Quantity
    forbid: Sequence[str] | None

    def judge(self, answers: Answers, seeds: Sequence[int], exam: bool) -> Verdict:
        for seed in seeds:
            verdict = self._judge_once(answers, seed, exam)
            if not verdict.passed:
                break
        return verdict

    def carried(self, answers: Answers, verdict: Verdict) -> list[Carried]:
        """What a wrong function passes on to later answers that use it."""
        if verdict.status is not Status.NOT_YET:
            return []
        value = self.returns.value
        outcome = answers.call(self.name, [_relabelled(each.value) for each in self.given])
        with suppress(WrongForm):
            if not outcome.error and not unattempted(outcome.value):
                value = as_value(_with_labels_back(outcome.value, value), value)
        return [Carried(self.name, self.returns, value, by_function=True, mistake=verdict.mistake)]

    def _judge_once(self, answers: Answers, seed: int, exam: bool) -> Verdict:
        sources = {source for each in (*self.given, self.returns) for source in each.sources}
        data = {source: source.redraw(seed) for source in sources if source.redraw}
        data |= {each: each.given(data) for each in self.given}
        outcome = answers.call(self.name, [_relabelled(data[each]) for each in self.given])
        if failed := _failure(self.name, outcome):
            return failed
        if used := self._forbidden(outcome):
            message = (
                f"This uses the ready-made `{used}`. Here, work the result out from the arguments alone."
            )
            return Verdict(self.name, Status.NOT_YET, message, "called a ready-made function")
        if exam:
            return check_form(self.name, outcome.value, _relabelled(self.returns.given(data)))
        answer = _with_labels_back(outcome.value, self.returns.given(data))
        verdict, _ = diagnose(self.name, answer, self.returns, Precision(), [], data)
        if verdict.passed:
            return verdict
        if holds(exact, outcome.value, self.returns.value):
            return Verdict(
                self.name,
                Status.NOT_YET,
                "Called on other data, it still gives the answer for your own. Inside the function, use its "
                "arguments and not the notebook's variables.",
                "used the notebook's variables inside a function",
            )
        return replace(verdict, message=f"Called on other data: {verdict.message}")

    def _forbidden(self, outcome: Outcome) -> str:
        for call in outcome.called if self.forbid is None or self.forbid else ():
            module, _, function = call.partition(":")
            package = module.partition(".")[0]
            if package in LIBRARIES:
                return package
            if self.forbid is None:
                if package == "helpers" or (
                    package in ("numpy", "scipy", "statistics") and function in READY_MADE
                ):
                    return function
            elif function in self.forbid and package != "__main__":
                return function
        return ""


def _relabelled(value: Any) -> Any:
    """Rows numbered from 0, so that `x[0]` and `x.iloc[0]` both work in a student's function."""
    if isinstance(value, pd.Series | pd.DataFrame) and value.index.dtype.kind == "i":
        return value.reset_index(drop=True)
    return value


def _with_labels_back(answer: Any, value: Any) -> Any:
    if isinstance(answer, pd.Series | pd.DataFrame) and _relabelled(value) is not value:
        in_order = answer.sort_index() if answer.index.dtype.kind == "i" else answer
        if in_order.index.equals(pd.RangeIndex(len(value))):
            return in_order.set_axis(value.index)
    return answer


def _failure(name: str, outcome: Outcome) -> Verdict | None:
    if outcome.error:
        message = f"Called on other data, your function raised {outcome.error}"
        return Verdict(name, Status.NOT_YET, message, "wrote a function that raises an error")
    if unattempted(outcome.value):
        return Verdict(name, Status.NOT_ATTEMPTED, "The function returns nothing yet. End it with `return`.")
    return None


def judge_predictor(
    name: str,
    answers: Answers,
    train: pd.DataFrame,
    new: pd.DataFrame,
    response: str,
    ratio: float,
    exam: bool,
) -> Verdict:
    """Score `name(train, new)` by its MAE on `new`, as a share of the training mean's."""
    actual = _relabelled(new[response])
    outcome = answers.call(name, [_relabelled(train), _relabelled(new.drop(columns=response))])
    if failed := _failure(name, outcome):
        return failed
    form = check_form(name, outcome.value, actual)
    if not form.passed:
        return form
    predicted = readings(outcome.value, actual)[0]
    if gaps := np.count_nonzero(~np.isfinite(predicted)):
        message = (
            f"{gaps} of the {len(actual)} new rows got no prediction. What does it do with missing values?"
        )
        return Verdict(name, Status.NOT_YET, message, "left rows without a prediction", "07_intervals")
    if exam:
        return form
    error, baseline = mae(actual, predicted), mae(actual, train[response].mean())
    score = (
        f"On {len(actual)} rows that it never saw, its MAE is {error:,.5g}: {error / baseline:.1%} of the "
        f"baseline's {baseline:,.5g}. The target is {ratio:.0%} or less."
    )
    if error <= ratio * baseline:
        return Verdict(name, Status.CORRECT, score)
    if np.abs(predicted).max() < 700 and mae(actual, np.exp(predicted)) < baseline:
        message = f"These predictions are logs. Return them in the units of `{response}`, with `np.exp`."
        return Verdict(name, Status.NOT_YET, message, "left predictions on the log scale", "06_diagnostics")
    return Verdict(name, Status.NOT_YET, score, "missed the accuracy target", "10_capstone")
