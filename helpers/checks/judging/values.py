"""Mark an answer that is a value: a number, a column, a table, a label or a set of names."""

from contextlib import suppress
from typing import Any

from helpers.checks.answers import Failure
from helpers.checks.graph.comparison import Precision, WrongForm, as_value, exact, holds, rounds_to, within
from helpers.checks.graph.effects import effects
from helpers.checks.graph.quantity import Quantity, World
from helpers.checks.judging.advice import wrong_form
from helpers.checks.judging.case import Case, Setting
from helpers.checks.judging.diagnosis import diagnose, stopped, why_it_stopped
from helpers.checks.judging.follow_through import Carried, Finding, follows_from, reaching, real_attempt
from helpers.checks.verdict import Status, Verdict


def judge_value(
    name: str, answer: Any, quantity: Quantity, precision: Precision, setting: Setting
) -> Finding:
    if isinstance(answer, Failure):
        if setting.exam or not answer.error:
            return Finding(stopped(name, answer))
        why = why_it_stopped(Case(name, answer, quantity, precision, setting))
        return Finding(stopped(name, answer, why, quantity.topic))
    if setting.exam:
        return Finding(check_form(name, answer, quantity.value))
    original = quantity.same_as or quantity
    if is_right(answer, quantity, precision, World()):
        return Finding(Verdict(name, Status.CORRECT), original)

    case = Case(name, answer, quantity, precision, setting)
    causes = follows_from(answer, quantity, precision, setting.earlier, case.attempt)
    made = [] if causes else case.matches.proved
    # A function's mistake is made again wherever the function is used.
    for carried in reaching(setting.earlier, case.attempt):
        causes += [carried.answer] * any(each.mistake.name == carried.mistake for each in made)
    verdict = _forgiven(name, causes) if causes else diagnose(case)
    passed_on = [Carried(name, each.at, each.value, is_plausible=True) for each in made]
    with suppress(WrongForm):
        value = as_value(answer, quantity.value)
        return Finding(
            verdict,
            original,
            value,
            passed_on + real_attempt(name, original, value, bool(made or causes)),
            causes,
        )
    return Finding(verdict, carried=passed_on, causes=causes)


def is_right(answer: Any, quantity: Quantity, precision: Precision, world: World) -> bool:
    value = world[quantity]
    if holds(rounds_to, answer, value, precision):
        return True
    if not holds(within, answer, value, precision):
        return False
    # An exact hit on a mistake is that mistake, even when it falls inside the rounding allowed. But a
    # question that is answered from a printout has asked for rounded coefficients.
    hits = [each.mistake for each in effects(quantity, world) if holds(exact, answer, each.result)]
    return not hits or bool(precision.within and hits[0].is_rounding)


def check_form(name: str, answer: Any, value: Any) -> Verdict:
    """For an exam: say only whether the answer is the kind of thing asked for."""
    if problem := wrong_form(answer, value):
        return Verdict(name, Status.NOT_YET, problem, "gave the wrong form of answer")
    return Verdict(name, Status.RECORDED)


def _forgiven(name: str, causes: list[str]) -> Verdict:
    earlier = " and ".join(f"`{cause}`" for cause in dict.fromkeys(causes))
    note = f"This is right given your own {earlier}, which is not right yet. One mistake costs once."
    return Verdict(name, Status.CORRECT, note)
