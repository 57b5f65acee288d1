"""One mistake costs once, and junk earns nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from helpers.checks.code.statements import Attempt
from helpers.checks.graph.comparison import Precision, as_value, exact, holds, is_text, size_of, within
from helpers.checks.graph.effects import NO_EXPLANATION, is_trivial, is_usable
from helpers.checks.graph.quantity import Quantity, World
from helpers.checks.verdict import Verdict

MOST_CARRIED = 6
ABSURD = 1e6  # times too large or too small


@dataclass(frozen=True)
class Carried:
    """A wrong value that a real attempt gave to a quantity."""

    answer: str
    quantity: Quantity
    value: Any
    is_plausible: bool  # it is a known mistake's, or rises and falls with the right values
    by_function: bool = False  # a function's result for the student's own data
    mistake: str = ""  # a function's mistake, which it makes on any data


@dataclass(frozen=True)
class Finding:
    """An answer's verdict, and what later questions need to know of it."""

    verdict: Verdict
    quantity: Quantity | None = None  # what the answer stands for, if it has the form of one
    wrong_value: Any = None  # None if it is the reference value
    carried: Sequence[Carried] = ()
    causes: Sequence[str] = ()  # the wrong answers that it follows from


def real_attempt(name: str, quantity: Quantity, value: Any, is_known: bool) -> list[Carried]:
    """What a wrong value carries into later answers. `is_known` if it comes of a known mistake."""
    if is_known or is_text(quantity.value):
        return [Carried(name, quantity, value, is_known)]
    numbers, right = (np.ravel(np.asarray(each, float)) for each in (value, quantity.value))
    kept = np.isfinite(right)
    if not np.isfinite(numbers[kept]).all() or is_trivial(numbers[kept]):
        return []
    if size_of(right) and not 1 / ABSURD < size_of(numbers) / size_of(right) < ABSURD:
        return []
    is_alike = kept.sum() >= 10 and abs(np.corrcoef(numbers[kept], right[kept])[0, 1]) > 0.7
    return [Carried(name, quantity, value, bool(is_alike))]


def reaching(earlier: Sequence[Finding], attempt: Attempt) -> list[Carried]:
    """A function's mistake reaches only code that rests on it, or a number that may be copied from it."""
    used = {
        name
        for each in earlier
        if attempt.uses(each.verdict.name)
        for name in (each.verdict.name, *each.causes)
    }
    carried = (each for finding in earlier for each in finding.carried)
    may_be_copied = attempt.is_typed or not attempt.code
    return [each for each in carried if not each.by_function or each.answer in used or may_be_copied]


def relevant(quantity: Quantity, earlier: Sequence[Finding], attempt: Attempt) -> list[Carried]:
    """The wrong values that the quantity is computed from. An answer does not follow from its own twin."""
    itself = (quantity, quantity.same_as)
    return [
        c
        for c in reaching(earlier, attempt)
        if quantity.depends_on(c.quantity) and (c.by_function or c.quantity not in itself)
    ]


def follows_from(
    answer: Any, quantity: Quantity, precision: Precision, earlier: Sequence[Finding], attempt: Attempt
) -> list[str]:
    """The names of earlier wrong answers from which this one follows correctly."""
    carried = relevant(quantity, earlier, attempt)
    latest = carried[-MOST_CARRIED:]
    groups: list[Sequence[Carried]] = [(each,) for each in carried]
    groups += [group for size in range(2, len(latest) + 1) for group in combinations(latest, size)]
    for group in groups:
        with suppress(*NO_EXPLANATION):
            value = World({each.quantity: each.value for each in group})[quantity]
            if (
                not is_usable(value)
                or not within(answer, value, precision)
                or holds(exact, value, quantity.value)
            ):
                continue
            if _was_worked_out(as_value(answer, value), value, quantity, precision, group, attempt):
                return list(dict.fromkeys(each.answer for each in group))
    return []


def _was_worked_out(
    answer: Any,
    value: Any,
    quantity: Quantity,
    precision: Precision,
    group: Sequence[Carried],
    attempt: Attempt,
) -> bool:
    """An answer that could have been a guess counts only if its code uses the earlier one."""
    is_built_on = any(attempt.uses(each.answer) for each in group)
    if not is_text(value) and (is_trivial(answer) or any(holds(within, n, value, precision) for n in (0, 1))):
        return is_built_on
    # Rounded to a digit or two, any small number would match.
    if (
        quantity.is_coarse
        or is_text(value)
        or not within(answer, value, Precision(within=size_of(value) / 100))
    ):
        return is_built_on or all(each.is_plausible for each in group)
    numbers = [each.value for each in group if isinstance(each.value, float) and not each.by_function]
    if any(holds(exact, answer, number) for number in numbers):
        # It repeats an earlier number, which may be so large that the step between them is lost in rounding.
        return is_built_on and exact(answer, value)
    return True
