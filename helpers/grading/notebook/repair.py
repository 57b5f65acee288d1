"""Repair: rebuild a notebook on the master, with the student's answers and their own cells."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from helpers.cellcode import (
    added_code,
    bound_names,
    calls,
    imported_names,
    is_placeholder,
    parsed,
    statement_texts,
)
from helpers.grading.notebook.master import Json, Master, MasterCell, Role
from helpers.grading.notebook.prerequisites import Prerequisites
from helpers.grading.notebook.recognition import Recognised
from helpers.grading.notebook.repairs import Repair, Repairs
from helpers.grading.notebook.stray_words import own_lines, stray_words


@dataclass(frozen=True)
class Step:
    """A cell of the rebuilt notebook."""

    source: str
    kind: str
    of: MasterCell | None = None
    runs: bool = True
    attachments: Json = field(default_factory=dict)
    elsewhere: str = ""  # for a written answer: what else the student wrote, which may belong to it
    saved: list[Json] = field(default_factory=list)  # the pictures among its outputs, as it was handed in


def rebuild(cells: list[Recognised], master: Master, repairs: Repairs) -> list[Step]:
    """The master's cells in the master's order. Each repair is noted."""
    layout = _Layout(cells, master, repairs)
    # Answers are settled first, since one may be found among the student's own cells further on.
    bodies = {each: layout.fill(each) for each in master.cells}
    steps = [layout.own(cell) for cell in layout.after[None]]
    for each in master.cells:
        steps += [*map(layout.with_stray_words, bodies[each]), *map(layout.own, layout.after[each])]
    return _with_prerequisites(steps, master, repairs)


def _with_prerequisites(steps: list[Step], master: Master, repairs: Repairs) -> list[Step]:
    prerequisites, complete = Prerequisites(set().union(*master.names_of.values())), []
    theirs = [step.runs and (step.of is None or step.of in master.names_of) for step in steps]
    for at, step in enumerate(steps):
        if theirs[at]:
            below = [each.source for i, each in enumerate(steps) if i > at and theirs[i]]
            for code in prerequisites.of(step.source, below):
                complete.append(Step(code, "code"))
                repairs[Repair.RAN_EARLY].append(step.of.id if step.of else "a scratch cell")
        if step.runs:
            prerequisites.passes(step.source)
        complete.append(step)
    return complete


class _Layout:
    def __init__(self, cells: list[Recognised], master: Master, repairs: Repairs) -> None:
        self.cells, self.master, self.repairs = cells, master, repairs
        self.place = {each: i for i, each in enumerate(master.cells)}
        self.copies: dict[MasterCell, list[Recognised]] = defaultdict(list)
        self.after: dict[MasterCell | None, list[Recognised]] = defaultdict(list)  # the student's own cells
        self.in_written: list[Recognised] = []  # own cells that were taken for a written answer
        last: MasterCell | None = None
        for cell in cells:
            if cell.of and self._is_reused_copy(cell):
                cell.of = None
            if cell.of is None:
                self._add_own(cell, last)
                continue
            if last and self.place[cell.of] < self.place[last] and not self.copies[cell.of]:
                repairs[Repair.ORDER].append(cell.of.id or last.id or "text")
            if cell.of.id and not cell.has_metadata and not self.copies[cell.of]:
                repairs[Repair.METADATA].append(cell.of.id)
            self.copies[cell.of].append(cell)
            last = cell.of

    def _is_reused_copy(self, cell: Recognised) -> bool:
        """Students paste a copy of a cell to write something else in, and the copy keeps the metadata."""
        assert cell.of
        twins = [other for other in self.cells if other.of is cell.of and other is not cell]
        if cell.untouched or not twins or cell.of.role is Role.WRITTEN:
            return False
        if cell.of.role is Role.ANSWER:
            names = self.master.names_of.get(cell.of, set())
            return not cell.is_blank and not cell.binds & names and any(t.binds & names for t in twins)
        return any(twin.untouched for twin in twins)

    def _add_own(self, cell: Recognised, anchor: MasterCell | None) -> None:
        if cell.foreign:
            self.repairs[Repair.FOREIGN].append(cell.foreign)
        if cell.untouched or not (cell.source.strip() or cell.attachments):
            return
        set_up = next((each for each in self.master.cells if each.sets_up), None)
        if not (set_up and cell.kind == "code" and _begins(cell.source)):
            self.after[anchor].append(cell)
            return
        # A second set-up would draw other data, so only the rest of it runs, and not before the master's.
        rest = added_code(cell.source, set_up.source)
        if cell.foreign:
            rest = "\n".join(text for node, text in statement_texts(rest) if imported_names(node))
        anchor = anchor if anchor and self.place[anchor] > self.place[set_up] else set_up
        self.after[anchor] += [cell, replace(cell, source=rest)] if rest else [cell]

    def own(self, cell: Recognised) -> Step:
        runs = cell.kind == "code" and not _begins(cell.source)
        return Step(cell.source, cell.kind, None, runs, cell.attachments, saved=cell.pictures)

    def fill(self, each: MasterCell) -> list[Step]:
        copies, kind = self.copies[each], "code" if each.is_code else "markdown"
        if each.id and len(copies) > 1:
            self.repairs[Repair.PASTED].append(each.id)
        if each.id and any(copy.kind != kind for copy in copies):
            self.repairs[Repair.KIND].append(each.id)
        if each.role in (Role.ANSWER, Role.WRITTEN):
            return self._answer(each) if each.is_code else self._prose_answer(each)
        if each.id and not copies:
            self.repairs[Repair.DELETED].append(each.id)
        elif each.role is Role.TEXT and each.is_code and not copies:
            return []  # it is not locked, so the student was free to change it
        steps = [Step(each.source, kind, each, each.is_code, saved=copies[-1].pictures if copies else [])]
        # Editors other than JupyterLab let students add imports, or an answer, to a locked cell.
        for copy in (copy for copy in copies if not copy.untouched):
            self.repairs[Repair.EDITED].append(each.id or "text")
            added = (
                added_code(copy.source, each.source) if each.is_code else own_lines(copy.source, self.master)
            )
            if added:
                step = Step(added, kind, None, each.is_code, copy.attachments)
                steps.insert(-1 if each.role is Role.TEST else len(steps), step)
        return steps

    def _answer(self, each: MasterCell) -> list[Step]:
        attempts = [copy for copy in self.copies[each] if copy.attempted]
        if len({attempt.source.strip() for attempt in attempts}) > 1:
            self.repairs[Repair.DIFFERING].append(each.id)
        if cells := self._with_cells_between(each, attempts) or self._retyped(each):
            # Earlier copies run first: the two halves of a split cell are copies too.
            *earlier, final = cells
            different = [cell for cell in earlier if cell.source.strip() != final.source.strip()]
            return [*map(self.own, different), Step(final.source, "code", each, saved=final.pictures)]
        if self.copies[each]:
            return [Step(self.copies[each][-1].source, "code", each)]
        self.repairs[Repair.NO_ANSWER].append(each.id)
        # A placeholder would wipe out an answer that an earlier cell gave.
        runs = bool(bound_names(each.source)) and not any(map(is_placeholder, parsed(each.source).body))
        return [Step(each.source, "code", each, runs)]

    def _with_cells_between(self, each: MasterCell, attempts: list[Recognised]) -> list[Recognised]:
        """The attempts, with the student's own cells that stand above the last of them."""
        between = [cell for cell in self.after[each] if attempts and cell.number < attempts[-1].number]
        self.after[each] = self.after[each][len(between) :]
        return sorted([*attempts, *between], key=lambda cell: cell.number)

    def _retyped(self, each: MasterCell) -> list[Recognised]:
        """The student's own cell that gives this answer, after the own cells that lead up to it."""
        names, near = self.master.names_of.get(each, set()), self._surroundings(each)
        # What their check saw comes first: the nearest cell above it.
        above = [anchor for anchor in reversed(near) if not (anchor and anchor.role is Role.TEST)]
        for anchor in dict.fromkeys([*above, *near, *self.after]):
            group = self.after[anchor]
            hits = [i for i, cell in enumerate(group) if cell.binds & names and not cell.foreign]
            if hits := [i for i in hits if not _begins(group[i].source)]:
                is_in_place = anchor in near and not self.copies[each]
                self.repairs[Repair.METADATA if is_in_place else Repair.MISPLACED].append(each.id)
                if anchor not in near:
                    return [group[hits[-1]]]  # it stays there too, since other answers may need it
                taken, group[: hits[-1] + 1] = group[: hits[-1] + 1], []
                return taken
        return []

    def _prose_answer(self, each: MasterCell) -> list[Step]:
        parts = [copy for copy in self.copies[each] if copy.attempted]
        if not parts:
            for anchor in self._surroundings(each):
                group = self.after[anchor]
                # Prose typed into a code cell does not parse.
                mine = [c for c in group if c.kind == "markdown" or not parsed(c.source).body]
                parts, group[:] = parts + mine, [cell for cell in group if cell not in mine]
            if parts:
                self.repairs[Repair.MISPLACED if self.copies[each] else Repair.METADATA].append(each.id)
                self.in_written += parts
        source = "\n\n".join(dict.fromkeys(part.source for part in parts)) or each.source
        attachments = {name: file for part in parts for name, file in part.attachments.items()}
        return [Step(source, "markdown", each, False, attachments)]

    def with_stray_words(self, step: Step) -> Step:
        if not (step.of and step.of.role is Role.WRITTEN):
            return step
        # A cell that was taken for one written answer may belong to another.
        cells = [cell for cell in self.cells if cell not in self.in_written or cell.source not in step.source]
        return replace(step, elsewhere=stray_words(cells, self.master, step.source == step.of.source))

    def _surroundings(self, each: MasterCell) -> list[MasterCell | None]:
        """The anchors from the question's prompt to its test, and the one before if the prompt was edited."""
        cells, at = self.master.cells, self.place[each]
        end = at + 1
        while end < len(cells) and cells[end].role is Role.TEST:
            end += 1
        start = at - 1
        while start >= 0 and not self.copies[cells[start]]:
            start -= 1
        if start < 0:
            return [None, *cells[:end]]
        return list(cells[start:end])


def _begins(source: str) -> bool:
    return "begin" in dict(calls(source))
