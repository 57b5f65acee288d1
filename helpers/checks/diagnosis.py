"""Decide an answer's verdict, and name its mistake."""

from collections.abc import Callable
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
    is_over_rounded,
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
    by_function: bool = False  # a function's result for the student's own data
    mistake: str = ""  # a function's mistake, which it makes on any data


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


@np.errstate(all="ignore")
def diagnose(
    name: str, answer: Any, quantity: Quantity, precision: Precision, earlier: list[Carried], data: Given
) -> tuple[Verdict, list[Carried]]:
    """The verdict, and what this answer carries into later ones. `data` replaces the student's own rows."""
    value = quantity.given(data)
    if holds(rounds_to, answer, value, precision):
        return Verdict(name, Status.CORRECT), []
    own = []
    with suppress(WrongForm):
        own = [Carried(name, quantity.same_as or quantity, as_value(answer, value))]

    close = holds(within, answer, value, precision)
    followed = _follows_from(answer, quantity, precision, earlier)
    if followed and not close:
        return _forgiven(name, followed), own
    # An exact hit on a mistake is that mistake, even when it falls inside the rounding allowed.
    slips = _Slips(quantity, data)
    match = slips.first(exact, answer) or slips.first(exact, answer, size_of(value))
    # A question that is answered from a printout has asked for rounded coefficients.
    if close and (not match or (precision.within and match.mistake.is_rounding)):
        return Verdict(name, Status.CORRECT), []
    if followed:
        return _forgiven(name, followed), own
    if not match and holds(is_over_rounded, answer, value):
        message = "This is rounded too far. Keep more digits."
        return Verdict(name, Status.NOT_YET, message, "rounded too far"), own
    if match := match or slips.first(within, answer, precision):
        mistake = match.mistake
        same = [slip for slip in slips.named(mistake.name) if holds(within, answer, slip.result, precision)]
        carried = [Carried(name, slip.at, slip.value) for slip in same or [match]] + own
        for each in earlier:
            if any(holds(within, answer, slip.result, precision) for slip in slips.named(each.mistake)):
                return _forgiven(name, f"`{each.answer}`"), carried
        return Verdict(name, Status.NOT_YET, mistake.message, mistake.name, match.lesson), carried
    verdict = check_form(name, answer, value)
    if verdict.status is Status.RECORDED:
        verdict = Verdict(name, Status.NOT_YET, what_is_off(answer, value, precision), lesson=quantity.lesson)
    return verdict, own


def _forgiven(name: str, earlier: str) -> Verdict:
    note = f"This is right given your own {earlier}, which is not right yet. One mistake costs once."
    return Verdict(name, Status.CORRECT, note)


@dataclass(frozen=True)
class _Slip:
    mistake: Mistake
    at: Quantity
    value: Any  # of the quantity where the mistake is made
    result: Any  # of the quantity asked for

    @property
    def lesson(self) -> str:
        return self.mistake.lesson or self.at.lesson


class _Slips:
    """What each known mistake would make of a quantity, nearest first. Each is worked out when needed."""

    def __init__(self, quantity: Quantity, data: Given) -> None:
        self.quantity, self.data, self.right = quantity, data, quantity.values(data)
        sources = [each for each in quantity.sources if each in self.right and each not in data]
        self.mistakes = [(source, mistake) for source in sources for mistake in source.mistakes]
        self.known: dict[tuple[Quantity, Mistake], list[_Slip]] = {}

    def first(self, test: Callable[..., bool], answer: Any, *more: Any) -> _Slip | None:
        slips = (slip for key in self.mistakes for slip in self._slip(*key))
        return next((slip for slip in slips if holds(test, answer, slip.result, *more)), None)

    def named(self, name: str) -> list[_Slip]:
        return [slip for key in self.mistakes if key[1].name == name for slip in self._slip(*key)]

    def _slip(self, source: Quantity, mistake: Mistake) -> list[_Slip]:
        """The slip, or none if it does not compute or makes no difference."""
        if (source, mistake) not in self.known:
            self.known[source, mistake] = found = []
            unaffected = {q: v for q, v in self.right.items() if not q.depends_on(source) and not q.part_of}
            with suppress(*NO_EXPLANATION):
                wrong = source.mistaken(mistake, self.right if self.data else {})
                result = self.quantity.given({**unaffected, **self.data, source: wrong})
                if _is_usable(result) and not holds(exact, result, self.right[self.quantity]):
                    found.append(_Slip(mistake, source, wrong, result))
        return self.known[source, mistake]


def _follows_from(answer: Any, quantity: Quantity, precision: Precision, earlier: list[Carried]) -> str:
    """The names of earlier wrong answers from which this one follows correctly."""
    itself = (quantity, quantity.same_as)
    relevant = [
        c for c in earlier if quantity.depends_on(c.quantity) and (c.by_function or c.quantity not in itself)
    ]
    singles = [(carried,) for carried in relevant]
    groups = [
        group for k in range(2, MOST_CARRIED + 1) for group in combinations(relevant[-MOST_CARRIED:], k)
    ]
    for group in [*singles, *groups]:
        with suppress(*NO_EXPLANATION):
            value = quantity.given({carried.quantity: carried.value for carried in group})
            if (
                _is_usable(value)
                and within(answer, value, precision)
                and not holds(exact, value, quantity.value)
            ):
                return " and ".join(dict.fromkeys(f"`{carried.answer}`" for carried in group))
    return ""


def _is_usable(value: Any) -> bool:
    """NaN comes of too many mistakes to point to one."""
    return is_text(value) or not np.isnan(np.asarray(value, float)).all()


def holds(test: Callable[..., bool], *args: Any) -> bool:
    """A comparison's result. An answer of the wrong form matches nothing."""
    try:
        return test(*args)
    except WrongForm:
        return False
