"""The evidence about a wrong answer: its value, its code, and what that code does on other rows."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from helpers.checks.answers import Answers
from helpers.checks.code.rerun import allowed
from helpers.checks.code.search import Change, Search
from helpers.checks.code.slips import Slip, slip_of
from helpers.checks.code.statements import Attempt
from helpers.checks.code.working import Working
from helpers.checks.graph.comparison import (
    Precision,
    as_value,
    exact,
    holds,
    is_rounding,
    is_text,
    rounds_to,
    size_of,
    within,
)
from helpers.checks.graph.effects import (
    NO_EXPLANATION,
    Effect,
    Matches,
    effect,
    effects,
    is_trivial,
    matches,
    own_steps,
)
from helpers.checks.graph.quantity import Quantity, World
from helpers.checks.judging.follow_through import Finding, relevant
from helpers.checks.judging.stand_ins import other_models, other_values
from helpers.ols import Fit

OTHER_STUDENTS = ["1", "2", "3", "4", "5", "6"]
FEWEST_TRIALS = 3
SEEKING_SECONDS = 0.04


@dataclass(frozen=True)
class Setting:
    """What surrounds an answer when it is checked."""

    assignment: str
    answers: Answers
    earlier: Sequence[Finding]  # of the questions above it
    rows_of: Callable[[str], World]  # another student's
    exam: bool
    explains: bool  # false when only the mark is wanted


class Case:
    """Each piece of evidence is gathered when it is first needed. Only `matches` bears on any mark."""

    def __init__(
        self,
        name: str,
        answer: Any,
        quantity: Quantity,
        precision: Precision,
        setting: Setting,
        world: World | None = None,
        args: list[Any] | None = None,
    ) -> None:
        """For a function's result, `world` has the other data, and `args` are what it was called with."""
        self.name, self.answer, self.quantity, self.precision = name, answer, quantity, precision
        self.setting, self.world, self.args = setting, world or World(), args
        self.value, self.own = self.world[quantity], own_steps(quantity)
        self.is_coarse = quantity.is_coarse or is_text(self.value)
        self.is_read_by_eye = is_text(self.value) or (precision.within or 0) > size_of(self.value) / 100
        self.earlier = setting.earlier if args is None else ()
        self.inquiry = setting.answers.inquire(name, [each.verdict.name for each in setting.earlier])
        self.attempt = Attempt(self.inquiry.code)

    @cached_property
    def inputs(self) -> dict[Quantity, Finding]:
        """The earlier answers that this one is computed from. A typed number may rest on any right one."""
        found = {}
        for each in self.earlier:
            if each.quantity and each.quantity not in self.own and self.quantity.depends_on(each.quantity):
                is_read = each.verdict.name in self.attempt.inputs
                if is_read or (self.attempt.is_typed and each.wrong_value is None):
                    found[each.quantity] = each
        return found

    @cached_property
    def settled(self) -> frozenset[Quantity]:
        """The steps that the student has got right, and is not to be blamed for."""
        right = (quantity.sources for quantity, each in self.inputs.items() if each.wrong_value is None)
        return frozenset().union(*right)

    @cached_property
    def worlds(self) -> list[World]:
        """As the student sees things: with their own inputs, and then with all their earlier mistakes too."""
        own = {
            q: q.value if each.wrong_value is None else each.wrong_value for q, each in self.inputs.items()
        }
        carried = {
            c.quantity: c.value
            for c in relevant(self.quantity, self.earlier, self.attempt)
            if c.quantity not in self.own
        }
        worlds = []
        for given in [own, carried | own] if carried.keys() - own.keys() else [own]:
            with suppress(*NO_EXPLANATION):
                world = self.world.but(given) if given else self.world
                world[self.quantity]
                worlds.append(world)
        return worlds or [self.world]

    @cached_property
    def effects(self) -> list[Effect]:
        return effects(self.quantity, self.worlds[0], self.settled)

    @cached_property
    def matches(self) -> Matches:
        found = self._matching(self.effects)
        if found.proved or len(self.worlds) == 1:
            return found
        more = self._matching(effects(self.quantity, self.worlds[1], self.settled))
        return Matches(more.proved, found.possible + more.possible)

    def _matching(self, found: Sequence[Effect]) -> Matches:
        return matches(self.answer, self.quantity, self.precision, found, self.attempt, size_of(self.value))

    @cached_property
    def working(self) -> Working | None:
        return self.inquiry.working(self.args) if self.attempt.code else None

    def shown_by_value(self) -> list[Effect]:
        """The matching mistakes, less any that the student's working rules out."""
        found = [each for each in self.matches.proved if self._could_be_made(each)]
        if len({each.mistake.name for each in found}) < 2 or not self.attempt.code:
            return found
        seen = [each for each in found if each.at not in self.own and self._is_seen(each)]
        return seen or [each for each in found if each.at in self.own] or found

    def _could_be_made(self, found: Effect) -> bool:
        """A wrong number in an earlier step would appear in the working, if that were the cause."""
        if (
            found.at in self.own
            or found.mistake.is_option
            or not isinstance(found.value, int | float | np.number)
        ):
            return True
        return self.attempt.is_typed or self.working is None or self._is_seen(found)

    def _is_seen(self, found: Effect) -> bool:
        if self.working is None:
            return False
        if isinstance(fit := found.value, Fit):
            return any(formula == fit.formula and len(rows) == fit.n for formula, rows in self.working.fits)
        return isinstance(found.value, int | float | np.number) and self.working.has(float(found.value))

    def shown_on_other_rows(self) -> list[Effect]:
        """The possible mistakes that the student's code makes on other students' rows too."""
        left, seen = self.matches.possible, [self.answer]
        agrees = within if self.is_read_by_eye else rounds_to
        if is_text(self.value):
            # Unlike ways of ranking rows agree too often for that to show a slip in an earlier step.
            left = [each for each in left if each.at in self.own or isinstance(each.value, pd.DataFrame)]
        for student in OTHER_STUDENTS if self.args is None and not self.attempt.is_typed else ():
            if not left or (answer := self.inquiry.elsewhere(self.setting.assignment, student)) is None:
                break
            rows = self.setting.rows_of(student)
            there = [(each, effect(self.quantity, each.at, each.mistake, rows)) for each in left]
            left = [
                each for each, made in there if made and holds(agrees, answer, made.result, self.precision)
            ]
            seen.append(answer)
        if not left or len(seen) <= FEWEST_TRIALS:
            return []
        # A value that is the same on any rows, such as a count of 0, is what other mistakes give too.
        is_constant = all(holds(exact, each, left[0].result) for each in seen)
        return [] if is_constant else left

    @cached_property
    def _open_steps(self) -> list[Quantity]:
        return [step for step in self.quantity.steps(self.worlds[0].given) if step not in self.settled]

    @cached_property
    def own_models(self) -> list[Effect]:
        """What the models that the student fitted would give, where they are not the question's."""
        if self.is_coarse or not self.working:
            return []
        others = other_models(self._open_steps, self.working, self.worlds[0])
        made = (effect(self.quantity, at, mistake, self.worlds[0]) for at, mistake in others)
        return [each for each in made if each and not holds(exact, each.result, self.value)]

    def shown_by_own_model(self) -> list[Effect]:
        return [each for each in self.own_models if self._is_telling(self.answer, each.result)][:1]

    def wrong_step(self) -> list[Effect]:
        """A value in the working that, put in place of one step, leads on to the student's answer."""
        if self.is_coarse or not self.working:
            return []
        deadline = time.thread_time() + allowed(SEEKING_SECONDS)
        typed_over = list(self.inputs) if self.attempt.is_typed else []
        steps = [step for step in (*self._open_steps, *typed_over) if step not in self.own]
        for at, mistake in other_values(steps, self.working, self.worlds[0], self.answer):
            made = effect(self.quantity, at, mistake, self.worlds[0])
            if made and self._is_telling(self.answer, made.result):
                return [made]
            if time.thread_time() > deadline:
                break
        return []

    def two_mistakes(self) -> list[Effect]:
        """Two known mistakes, in different steps, that together give the answer."""
        deadline = time.thread_time() + allowed(SEEKING_SECONDS)
        for first, second in self._pairs() if not self.is_coarse else ():
            if time.thread_time() > deadline:
                break
            both = effect(
                self.quantity, second.at, second.mistake, self.worlds[0].but({first.at: first.value})
            )
            if not both or holds(exact, both.result, second.result):
                continue
            if self._is_telling(self.answer, both.result) and all(map(self._could_be_made, (first, both))):
                return [first, both]
        return []

    def _pairs(self) -> Iterator[tuple[Effect, Effect]]:
        """The nearest first, each with the earlier step in front."""
        found = [*self.own_models, *self.effects]
        for place, one in enumerate(found):
            for other in found[:place]:
                if one.at is not other.at:
                    yield (other, one) if other.at in one.at.sources else (one, other)

    def scaled_mistake(self, factor: float) -> list[Effect]:
        """A known mistake, whose result was then multiplied by `factor`."""
        with suppress(*NO_EXPLANATION):
            unscaled = as_value(self.answer, self.value) / factor
            found = [
                each for each in (*self.effects, *self.own_models) if self._is_telling(unscaled, each.result)
            ]
            return [each for each in found if self._could_be_made(each)][:1]
        return []

    def _is_telling(self, answer: Any, result: Any) -> bool:
        if self.is_coarse or not (
            holds(exact, answer, result) or (self._rounds and holds(is_rounding, answer, result, 0.01))
        ):
            return False
        return not is_trivial(result)

    def slip(self) -> Slip | None:
        """One small edit to the code that gives the right value, or else two."""
        has_few_values = self.is_coarse or is_trivial(self.value)
        own = [] if has_few_values else [world[self.quantity] for world in self.worlds]
        targets = [self.value, *(value for value in own if not holds(exact, value, self.value))]
        stated = [pair for step in self.quantity.steps() for pair in step.stated.items()]
        search = Search(list(dict.fromkeys(stated)), self.args)
        halfway = []
        for change, value in self.inquiry.variants(search):
            if any(self.is_right(value, target) for target in targets):
                if not has_few_values or self._holds_elsewhere(change):
                    return slip_of(change)
            elif not has_few_values and self._is_a_known_mistake(value):
                halfway.append(change)
        # A second edit is sought only after one that leaves just a known mistake.
        for first in halfway:
            for second, value in self.inquiry.variants(replace(search, after=first)):
                # A place that the first edit made would show the student its repair.
                if second.place in self.attempt.code and any(
                    self.is_right(value, target) for target in targets
                ):
                    return slip_of(first, second)
        return None

    def _is_a_known_mistake(self, value: Any) -> bool:
        return isinstance(value, float) and bool(
            np.any(np.abs(self._known_numbers - value) < 1e-9 * abs(value))
        )

    @cached_property
    def _known_numbers(self) -> Any:
        return np.array([each.result for each in self.effects if isinstance(each.result, float)])

    def is_right(self, value: Any, target: Any) -> bool:
        if holds(exact, value, target) or (self._rounds and holds(rounds_to, value, target, self.precision)):
            return True
        # Code that starts from rounded numbers cannot give the exact value.
        return self.attempt.has_rounded_numbers and holds(
            within, value, target, Precision(within=size_of(target) / 10_000)
        )

    @cached_property
    def _rounds(self) -> bool:
        return self.attempt.shows(r"\bround\b")

    def _holds_elsewhere(self, change: Change) -> bool:
        for trials, student in enumerate(OTHER_STUDENTS):
            if (answer := self.inquiry.elsewhere(self.setting.assignment, student, change)) is None:
                return trials >= FEWEST_TRIALS
            if not holds(rounds_to, answer, self.setting.rows_of(student)[self.quantity], self.precision):
                return False
        return True
