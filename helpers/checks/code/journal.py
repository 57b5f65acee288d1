"""The cells that a notebook has run, and which of their statements gave each answer."""

import ast
import re
import traceback
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from helpers.cellcode import bound_names, calls, checked_names, is_placeholder, parsed
from helpers.checks.code.statements import Statement, needs

MOST_CELLS = 1000


@dataclass(eq=False)
class Cell:
    """One run of a cell."""

    source: str
    id: str | None  # the same for each run of it. Some programs that run notebooks give none
    number: int
    error: str = ""
    stopped_at: float = float("inf")  # the line of the error
    result: float | None = None  # its last value, if that is a number

    @cached_property
    def statements(self) -> list[Statement]:
        return [Statement(node) for node in parsed(self.source).body if not is_placeholder(node)]

    @property
    def finished(self) -> list[Statement]:
        return [each for each in self.statements if (each.node.end_lineno or 0) < self.stopped_at]

    @cached_property
    def names(self) -> set[str]:
        """The variables that it sets out to give a value, even if it is not valid Python."""
        if not parsed(self.source).body:
            return {a or b for a, b in re.findall(r"(?m)^\s*(?:def (\w+)|(\w+) *(?:=|<-))", self.source)}
        return bound_names(self.source, placeholders=True).union(*(s.writes for s in self.statements))

    @cached_property
    def is_set_up(self) -> bool:
        return any(name == "check.draw" for name, _ in calls(self.source))

    @cached_property
    def asks_for_a_model(self) -> bool:
        return bool(re.search(r"\.\W*model", self.source)) and "check.model" in dict(calls(self.source))

    @cached_property
    def is_test(self) -> bool:
        return bool(checked_names(self.source)) or any(
            isinstance(s.node, ast.Assert) for s in self.statements
        )

    def gave(self, name: str) -> bool:
        return name in self.names and any(name in statement.writes for statement in self.finished)


class Journal:
    def __init__(self) -> None:
        self.cells: list[Cell] = []
        self.count = 0
        self._running: Cell | None = None

    def start(self, source: str, cell_id: str | None = None) -> None:
        self.count += 1
        # IPython counts lines from the first that is not blank.
        self._running = Cell(re.sub(r"\A\s*\n", "", source), cell_id, self.count)
        self.cells.append(self._running)
        if len(self.cells) > MOST_CELLS:
            self.cells.remove(next((cell for cell in self.cells if not cell.is_set_up), self.cells[0]))

    def finish(self, error: BaseException | None, result: Any = None) -> None:
        cell, self._running = self._running, None
        if cell and isinstance(result, int | float):
            cell.result = result
        if cell and error:
            frames = traceback.walk_tb(error.__traceback__)
            cell.stopped_at = next((line for frame, line in frames if frame.f_code.co_name == "<module>"), 0)
            cause = error.msg if isinstance(error, SyntaxError) else str(error).strip().partition("\n")[0]
            cell.error = f"{type(error).__name__}: {cause}"[:300]

    def follow(self, shell: Any) -> None:
        """Hear of each cell that an IPython shell runs, the one now running included."""

        def before(info: Any) -> None:
            if not self._running:  # a magic such as %%capture runs its body as a cell within the cell
                self.start(info.raw_cell, info.cell_id)

        def after(result: Any) -> None:
            if result is not None:
                if not self.count:
                    before(result.info)
                self.finish(result.error_before_exec or result.error_in_exec, result.result)

        shell.events.register("pre_run_cell", before)
        shell.events.register("post_run_cell", after)

    def last_for(self, name: str) -> Cell | None:
        return next((cell for cell in reversed(self.cells) if name in cell.names), None)

    def error(self, name: str, has_value: bool) -> str:
        """The error that kept the answer's cell from giving it a value."""
        cell = self.last_for(name) if any(each.error for each in self.cells) else None  # that parses them
        if not cell or not cell.error or cell.gave(name):
            return ""
        if cell.statements and not any(name in statement.writes for statement in cell.statements):
            return ""
        # A value left from an earlier run of the same cell will not be there when the notebook is run afresh.
        giver = next((each for each in reversed(self.cells) if each.gave(name)), None)
        return cell.error if not (has_value and giver) or giver.id == cell.id else ""

    def since(self, name: str, number: int) -> Literal["same", "revised", "reused"]:
        """What has become of an answer since the cell `number` checked it.

        It is revised by a run of its own cell. Any other cell that binds the name is taken to stand further
        down, and so to have reused it: grading checks the answer before it gets there.
        """
        cells = [cell for cell in self.cells if name in cell.names]
        later = [cell for cell in cells if cell.number > number]
        if not later:
            return "same"
        own = next((cell for cell in reversed(cells) if cell.number <= number), None)
        if own is None or not own.gave(name) or any(cell.id and cell.id in (own.id, name) for cell in later):
            return "revised"
        # Without ids, a cell is further down if the student then went on to a test that they had not yet run.
        first_runs = {cell.source: cell.number for cell in reversed(self.cells) if cell.is_test}
        return (
            "revised"
            if not later[-1].id and later[-1].number > max(first_runs.values(), default=0)
            else "reused"
        )

    def outdated_by(self, name: str) -> str:
        """An input of the answer that has been given, or revised, since the answer's cell was run."""
        if not (own := self.last_for(name)):
            return ""
        for each in sorted(needs(own.statements) - own.names - {"check"}):
            givers = [cell for cell in self.cells if cell.gave(each)]
            before = [cell for cell in givers if cell.number < own.number]
            # Another cell that binds the name stands further down, and has only reused it.
            if givers != before and (not before or (before[-1].id and before[-1].id == givers[-1].id)):
                return each
        return ""

    def behind(
        self, name: str, known: Container[str] = (), set_up: bool = False, also: Iterable[str] = ()
    ) -> list[Statement]:
        """The statements that the answer comes from, and `also` some other names, in order.

        Outside the answer's own cell, the `known` names are not followed, nor anything into the set-up
        cell unless `set_up` is true.
        """
        if not (own := self.last_for(name)) or (own.error and not own.statements):
            return []
        found, needed = [], {name, *also}
        for cell in reversed(self.cells[: self.cells.index(own) + 1]):
            if cell is not own and (not needed & cell.names or (cell.is_set_up and not set_up)):
                continue
            for statement in reversed(
                cell.statements if cell is own and not cell.gave(name) else cell.finished
            ):
                if any(cell is own or each not in known for each in needed & statement.writes):
                    found.append(statement)
                    needed = (needed - statement.replaces) | statement.reads
        return found[::-1]
