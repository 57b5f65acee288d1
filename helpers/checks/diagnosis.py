"""Decide an answer's verdict, and name its mistake."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from helpers.checks.comparison import (
    Precision,
    WrongForm,
    as_value,
    exact,
    is_text,
    readings,
    rounds_to,
    size_of,
    what_is_off,
    within,
)
from helpers.checks.quantity import Given, Mistake, Quantity
from helpers.checks.verdict import Status, Verdict

# A wrong value put into a formula may not compute at all. It is then no explanation of the answer.
NO_EXPLANATION = (WrongForm, ArithmeticError, LookupError, ValueError, TypeError, AttributeError)
MOST_CARRIED = 6


@dataclass(frozen=True)
class Carried:
    """A wrong value that an earlier answer gave to a quantity."""

    answer: str
    quantity: Quantity
    value: Any


def unattempted(answer: Any) -> bool:
    if isinstance(answer, list | tuple):
        return any(item is ... for item in answer)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


def check_form(name: str, answer: Any, value: Any) -> Verdict:
    """For an exam: say only whether the answer is the kind of thing asked for."""
    try:
        (exact if is_text(value) else readings)(answer, value)
    except WrongForm as problem:
        return Verdict(name, Status.NOT_YET, str(problem), mistake="gave the wrong form of answer")
    return Verdict(name, Status.RECORDED)


def diagnose(
    name: str, answer: Any, quantity: Quantity, precision: Precision, earlier: list[Carried], data: Given
) -> tuple[Verdict, list[Carried]]:
    """The verdict, and what this answer carries into later ones. `data` replaces the student's own rows."""
    value = quantity.given(data)
    if _holds(rounds_to, answer, value, precision):
        return Verdict(name, Status.CORRECT), []
    own = []
    with suppress(WrongForm):
        own = [Carried(name, quantity, as_value(answer, value))]

    with np.errstate(all="ignore"):
        slips = list(_slips(quantity, data))
        followed = _follows_from(answer, quantity, precision, earlier)
    # An exact hit on a mistake is that mistake, even when it falls inside the rounding allowed.
    matches = [slip for slip in slips if _holds(exact, answer, slip.result, size_of(value))]
    if not matches and _holds(within, answer, value, precision):
        return Verdict(name, Status.CORRECT), []
    if followed:
        note = f"This is right given your own {followed}, which is not right yet. One mistake costs once."
        return Verdict(name, Status.CORRECT, note), own
    matches = matches or [slip for slip in slips if _holds(within, answer, slip.result, precision)]
    if matches:
        first = matches[0]
        verdict = Verdict(name, Status.NOT_YET, first.mistake.message, first.mistake.name, first.lesson)
        same = [slip for slip in matches if slip.mistake.name == first.mistake.name]
        return verdict, [Carried(name, slip.at, slip.value) for slip in same] + own
    verdict = check_form(name, answer, value)
    if verdict.status is Status.RECORDED:
        verdict = Verdict(name, Status.NOT_YET, what_is_off(answer, value, precision), lesson=quantity.lesson)
    return verdict, own


@dataclass(frozen=True)
class _Slip:
    mistake: Mistake
    at: Quantity
    value: Any  # of the quantity where the mistake is made
    result: Any  # of the quantity asked for

    @property
    def lesson(self) -> str:
        return self.mistake.lesson or self.at.lesson


def _slips(quantity: Quantity, data: Given) -> Iterator[_Slip]:
    right = quantity.values(data)
    for source in quantity.sources:
        unaffected = {q: v for q, v in right.items() if not q.depends_on(source) and not q.part_of}
        for mistake in source.mistakes if source in right and source not in data else ():
            with suppress(*NO_EXPLANATION):
                wrong = source.mistaken(mistake, right if data else {})
                result = quantity.given({**unaffected, **data, source: wrong})
                if _is_usable(result) and not _holds(exact, result, right[quantity], 0):
                    yield _Slip(mistake, source, wrong, result)


def _follows_from(answer: Any, quantity: Quantity, precision: Precision, earlier: list[Carried]) -> str:
    """The names of earlier wrong answers from which this one follows correctly."""
    relevant = [c for c in earlier if c.quantity is not quantity and quantity.depends_on(c.quantity)]
    singles = [(carried,) for carried in relevant]
    groups = [
        group for k in range(2, MOST_CARRIED + 1) for group in combinations(relevant[-MOST_CARRIED:], k)
    ]
    for group in [*singles, *groups]:
        with suppress(*NO_EXPLANATION):
            value = quantity.given({carried.quantity: carried.value for carried in group})
            if _is_usable(value) and within(answer, value, precision):
                return " and ".join(dict.fromkeys(f"`{carried.answer}`" for carried in group))
    return ""


def _is_usable(value: Any) -> bool:
    """NaN comes of too many mistakes to point to one."""
    return is_text(value) or not np.isnan(np.asarray(value, float)).all()


def _holds(test: Callable[..., bool], *args: Any) -> bool:
    try:
        return test(*args)
    except WrongForm:
        return False
