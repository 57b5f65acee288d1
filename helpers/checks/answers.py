"""Fetch a student's answers from their notebook, as plain data."""

import time
from collections.abc import Callable, Iterator, KeysView, Mapping, Sequence, ValuesView
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol

import numpy as np
import pandas as pd

from helpers.cellcode import calls
from helpers.checks.code.journal import Journal
from helpers.checks.code.rerun import OutOfTime, Unsafe, allowed
from helpers.checks.code.search import FAILED, Change, Program, Search
from helpers.checks.code.statements import Attempt, Statement
from helpers.checks.code.watching import calls_from
from helpers.checks.code.working import Working
from helpers.checks.graph.comparison import Opaque
from helpers.checks.graph.drawing import drawing_of
from helpers.checks.graph.samples import Drawer

INQUIRY_SECONDS = 0.23


@dataclass(frozen=True)
class Outcome:
    """What came of calling a student's function."""

    value: Any = None
    error: str = ""
    called: tuple[str, ...] = ()  # "module:function" for each library function that it called
    raised: BaseException | None = None  # the error itself, in the process where it happened


@dataclass(frozen=True)
class Failure:
    """In place of an answer: its cell stopped with `error`, or else it asked the checker."""

    error: str = ""


class Inquiry(Protocol):
    """A look into the code behind one answer. It changes nothing, and gives up when its time is spent."""

    @property
    def code(self) -> str: ...

    def variants(self, search: Search) -> Iterator[tuple[Change, Any]]:
        """What each small edit would make of the answer: for a function, of its result."""

    def working(self, args: list[Any] | None = None) -> Working | None:
        """None if the code cannot be run again."""

    def elsewhere(self, assignment: str, student_id: str, change: Change | None = None) -> Any:
        """The answer on another student's rows, or None if the code cannot be run on them."""


class Answers(Protocol):
    def get(self, name: str) -> Any:
        """The variable as plain data, or a Failure. Raises KeyError if there is none."""

    def call(self, name: str, args: list[Any]) -> Outcome: ...

    def inquire(self, name: str, earlier: Sequence[str]) -> Inquiry:
        """The code behind the `earlier` answers is taken as it is."""


@dataclass(frozen=True)
class Namespace:
    """Answers in this process."""

    variables: Mapping[str, Any]
    journal: Journal = field(default_factory=Journal)

    def get(self, name: str) -> Any:
        value = self.variables.get(name)
        if error := self.journal.error(name, has_value=not unattempted(value)):
            return Failure(error)
        may_ask = any(cell.asks_for_a_model for cell in self.journal.cells)  # far quicker than what follows
        if may_ask and any("check.model" in dict(calls(each.text)) for each in self.journal.behind(name)):
            return Failure()
        return plain(self.variables[name])

    def inquire(self, name: str, earlier: Sequence[str]) -> _Inquiry:
        return _Inquiry(self, name, earlier)

    def call(self, name: str, args: list[Any]) -> Outcome:
        return self.call_with_own(name, deepcopy(args))

    def call_with_own(self, name: str, args: list[Any]) -> Outcome:
        """The function may change `args`."""
        function = self.variables[name]
        try:
            with calls_from(function, self.variables.values()) as called:
                value = function(*args)
        except (Exception, SystemExit) as error:
            return Outcome(error=f"{type(error).__name__}: {error}"[:500], raised=error)
        return Outcome(plain(value), called=tuple(sorted(called)))


class _Inquiry:
    def __init__(self, answers: Namespace, name: str, earlier: Sequence[str]) -> None:
        self.name, self.variables, self.journal = name, answers.variables, answers.journal
        self.earlier = earlier
        self.half = allowed(INQUIRY_SECONDS) / 2
        self.deadline = time.thread_time() + 2 * self.half
        # A function has to be defined again to be called on copies.
        values = [each for each in earlier if not callable(self.variables.get(each))]
        self.statements = self.journal.behind(name, values)
        self.code = "\n".join(statement.text for statement in self.statements)

    def variants(self, search: Search) -> Iterator[tuple[Change, Any]]:
        if not search.after:  # a slow mistake in the library must not leave the search without time
            self.deadline = max(self.deadline, time.thread_time() + self.half)
        own = self.journal.last_for(self.name)
        spared = {statement for name in self.earlier for statement in self.journal.behind(name)}
        given = [statement for cell in self.journal.cells if cell.is_set_up for statement in cell.statements]
        # Scratch variables are left out: one may hold the right answer, from an earlier try.
        in_play = {name for each in (*given, *spared, *self.statements) for name in each.writes | each.reads}
        variables = {name: value for name, value in self.variables.items() if name in in_play}
        spared -= set(own.statements if own else ())
        with suppress(Unsafe, OutOfTime):
            statements = _with_edit(self.statements, search.after)
            program = Program(
                self.name, statements, variables, search.args, not (own and own.gave(self.name))
            )
            for change, value in program.variants(search, spared, self.deadline):
                yield change, plain(value)

    def working(self, args: list[Any] | None = None) -> Working | None:
        with suppress(Unsafe, OutOfTime):
            # Half the time, so that slow code leaves some for the edits.
            return Program(self.name, self.statements, self.variables, args).working(
                self.deadline - self.half
            )
        return None

    def elsewhere(self, assignment: str, student_id: str, change: Change | None = None) -> Any:
        also = Attempt(change.becomes).inputs if change else ()
        statements = self.journal.behind(self.name, ["check"], set_up=True, also=also)
        with suppress(Unsafe, OutOfTime):
            program = Program(self.name, _with_edit(statements, change), self.variables)
            value = program.run(program.code, self.deadline, check=Drawer(assignment, student_id))
            return None if value is FAILED else plain(value)
        return None


def _with_edit(statements: Sequence[Statement], change: Change | None) -> list[Statement]:
    edited = {change.statement: Attempt(change.becomes).statements[0]} if change else {}
    return [edited.get(each.text, each) for each in statements]


def unattempted(answer: Any) -> bool:
    if isinstance(answer, list | tuple):
        return any(item is ... for item in answer)
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip())


def plain(value: Any, depth: int = 4) -> Any:
    """Numbers, text, arrays, tables and lists of them. A fitted model becomes its coefficients."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    if (
        value is None
        or value is ...
        or isinstance(value, bool | int | float | str | pd.Series | pd.DataFrame)
    ):
        return value
    if isinstance(value, Decimal | Fraction):
        return float(value)
    if isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        return np.asarray(value)
    if (coefficients := _coefficients(value)) is not None:
        return coefficients
    if drawing := drawing_of(value):
        return drawing
    if depth and isinstance(value, dict):
        return {plain(key, 0): plain(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list | tuple | set | frozenset | range | KeysView | ValuesView):
        kind: Callable[..., Any] = next((k for k in (tuple, set) if isinstance(value, k)), list)
        return kind(plain(item, depth - 1) for item in value)
    return Opaque(type(value).__name__, callable(value))


def _coefficients(model: Any) -> Any:
    if hasattr(type(model), "predict_with"):  # an AnyFit
        return model.coef
    library = type(model).__module__.partition(".")[0]
    if library == "statsmodels" and hasattr(model, "params"):
        return model.params
    if library == "sklearn" and hasattr(model, "coef_"):
        values = np.append(model.intercept_, model.coef_)
        names = getattr(model, "feature_names_in_", None)
        labelled = pd.Series(values, None if names is None else ["(Intercept)", *names])
        return labelled if getattr(model, "fit_intercept", True) else labelled.iloc[1:]
    if library == "scipy" and hasattr(model, "slope"):
        return np.array([model.intercept, model.slope])
    return None
