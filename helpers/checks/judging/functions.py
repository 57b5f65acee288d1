"""Checks that call a student's function on data other than the notebook's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.checks.answers import Answers, Outcome, unattempted
from helpers.checks.graph.comparison import Opaque, Precision, WrongForm, as_value, exact, holds, readings
from helpers.checks.graph.quantity import Quantity, World
from helpers.checks.judging.case import Case, Setting
from helpers.checks.judging.diagnosis import diagnose
from helpers.checks.judging.follow_through import Carried, Finding, real_attempt
from helpers.checks.judging.values import check_form, is_right
from helpers.checks.verdict import Status, Verdict
from helpers.validation import mae

LIBRARIES = {"sklearn", "statsmodels"}
NO_HELP = "helpers.plots"
READY_MADE = {"polyfit", "linregress", "linear_regression", "curve_fit", "fit"}


@dataclass(frozen=True)
class FunctionQuestion:
    name: str
    given: Sequence[Quantity]
    returns: Quantity
    forbid: Sequence[str] | None
    samples: Sequence[Quantity]  # the `parts` of each
    trials: dict[int, Any]  # by seed: the rows, the arguments and the result. A class may share them

    def judge(self, seeds: Sequence[int], setting: Setting) -> Finding:
        """The last sample keeps its rows' labels, and is numbered from 0 only if that fails."""
        for seed in seeds:
            world = self._world(seed)
            is_last = seed == seeds[-1] and not setting.exam
            if with_labels := (self._is_right_with_labels(world, setting.answers) if is_last else None):
                return Finding(Verdict(self.name, Status.CORRECT))
            if not (finding := self._judge_once(world, setting)).verdict.passed:
                return finding
        if with_labels is None:
            return finding
        message = (
            "This is right only when the rows are labelled 0, 1, 2 and so on, and yours are not. "
            "pandas lines columns up by label, so keep the labels that you are given, or use arrays."
        )
        mistake = "mixed row labels with positions"
        return Finding(Verdict(self.name, Status.NOT_YET, message, mistake, self.returns.topic))

    def _world(self, seed: int) -> World:
        sources = self.returns.sources.union(*(each.sources for each in self.given))
        drawn = [each for each in self.samples if each in sources]
        if seed not in self.trials:
            parts = [each.redraw(seed) for each in drawn if each.redraw]
            rows = World(dict(zip(drawn, parts, strict=True)))
            args = [rows[each] for each in self.given]
            self.trials[seed] = parts, args, rows.but(dict(zip(self.given, args, strict=True)))[self.returns]
        parts, args, result = self.trials[seed]
        rows = World(dict(zip(drawn, parts, strict=True)))
        return World(dict(zip(self.given, args, strict=True)), rows, {self.returns: result})

    def _judge_once(self, world: World, setting: Setting) -> Finding:
        args, value = [_relabelled(world[each]) for each in self.given], world[self.returns]
        outcome = setting.answers.call(self.name, args)
        failed = _failure(self.name, outcome)
        if not failed and (used := self._forbidden(outcome)):
            message = (
                f"This uses the ready-made `{used}`. Here, work the result out from the arguments alone."
            )
            return Finding(Verdict(self.name, Status.NOT_YET, message, "called a ready-made function"))
        if setting.exam or (failed and not outcome.error):
            return Finding(failed or check_form(self.name, outcome.value, _relabelled(value)))
        answer = _with_labels_back(outcome.value, value)
        if not failed and is_right(answer, self.returns, Precision(), world):
            return Finding(Verdict(self.name, Status.CORRECT))

        case = _FunctionCase(self.name, answer, self.returns, Precision(), setting, world, args)
        on_own_rows = setting.answers.call(self.name, [_relabelled(each.value) for each in self.given]).value
        if tied := self._tied_to_the_notebook(case, outcome.value, on_own_rows, setting.answers):
            return Finding(tied)
        if failed:
            slip = case.slip() if setting.explains else None
            message = f"{failed.message.rstrip('.')}. {slip.message}" if slip else failed.message
            return Finding(replace(failed, message=message, topic=self.returns.topic))
        verdict = diagnose(case)
        verdict = replace(verdict, message=f"Called on other data: {verdict.message}")
        return Finding(verdict, carried=self._carried(case, outcome.value, on_own_rows))

    def _is_right_with_labels(self, world: World, answers: Answers) -> bool | None:
        """Real rows have gaps in their labels. `x[0]` may then stop, which shows; a wrong result does not."""
        args = [world[each] for each in self.given]
        if not any(map(_has_row_numbers, args)):
            return None
        outcome = answers.call(self.name, args)
        if outcome.error or self._forbidden(outcome):
            return None
        return is_right(outcome.value, self.returns, Precision(), world)

    def _tied_to_the_notebook(
        self, case: Case, result: Any, on_own_rows: Any, answers: Answers
    ) -> Verdict | None:
        """A function that is right, but only about the student's own rows."""
        own = self.returns.value
        # Rows that are numbered afresh no longer line up with the notebook's, so its labels are tried too.
        with_labels = answers.call(self.name, [each.value for each in self.given]).value
        if not any(
            holds(exact, _with_labels_back(each, own), own) for each in (result, on_own_rows, with_labels)
        ):
            return None
        reads = case.attempt.statements[-1].reads if case.attempt.statements else set()
        if names := [f"`{name}`" for name in sorted(reads) if _is_data(answers, name)]:
            message = f"Inside the function, use its arguments and not the notebook's {' and '.join(names)}."
            mistake = "used the notebook's variables inside a function"
        elif case.matches.proved:
            return None
        else:
            message = "Is a number or a label from your own rows written into it, such as how many there are?"
            mistake = "wrote their own data into a function"
        message = f"This is right for your own data, and not for other data. {message}"
        return Verdict(self.name, Status.NOT_YET, message, mistake, self.returns.topic)

    def _carried(self, case: Case, result: Any, on_own_rows: Any) -> list[Carried]:
        """What a wrong function passes on to later answers that use it. A constant passes on nothing."""
        own, made = self.returns.value, case.matches.proved
        mistake = made[0].mistake.name if made else ""
        with suppress(WrongForm):
            value = as_value(_with_labels_back(on_own_rows, own), own)
            if not holds(exact, result, _relabelled(value)):
                carried = real_attempt(self.name, self.returns, value, bool(made))
                return [replace(each, by_function=True, mistake=mistake) for each in carried]
        return []

    def _forbidden(self, outcome: Outcome) -> str:
        for call in outcome.called if self.forbid is None or self.forbid else ():
            module, _, function = call.partition(":")
            package = module.partition(".")[0]
            if module.startswith(NO_HELP):
                continue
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


class _FunctionCase(Case):
    def is_right(self, value: Any, target: Any) -> bool:
        return super().is_right(_with_labels_back(value, target), target)


def _is_data(answers: Answers, name: str) -> bool:
    try:
        return not isinstance(answers.get(name), Opaque)
    except KeyError:
        return False


def _relabelled(value: Any) -> Any:
    """Rows numbered from 0, so that `x[0]` and `x.iloc[0]` both work in a student's function."""
    return value.reset_index(drop=True) if _has_row_numbers(value) else value


def _has_row_numbers(value: Any) -> bool:
    return isinstance(value, pd.Series | pd.DataFrame) and value.index.dtype.kind == "i"


def _with_labels_back(answer: Any, value: Any) -> Any:
    if isinstance(answer, pd.Series | pd.DataFrame) and _has_row_numbers(value):
        is_shuffled = _has_row_numbers(answer) and not answer.index.is_monotonic_increasing
        in_order = answer.sort_index() if is_shuffled else answer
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
        return Verdict(name, Status.NOT_YET, message, "left rows without a prediction", "missing_values")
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
        return Verdict(name, Status.NOT_YET, message, "left predictions on the log scale", "log_models")
    return Verdict(name, Status.NOT_YET, score, "missed the accuracy target", "candidates")
