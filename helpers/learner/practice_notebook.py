"""Lay out a practice notebook: some of an assignment's questions, with the steps before them done."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import quote

from helpers.cellcode import defined_names, parsed
from helpers.checks.code.statements import needed_by
from helpers.grading.notebook.master import Json, Master, MasterCell, Role
from helpers.learner.assignments import with_id
from helpers.learner.mastery import Grasp
from helpers.learner.questions import Question, opening, questions_in
from helpers.manifest import manifest

HOW = (
    "These questions are from [{title}]({link}), and keep their numbering. The rows are new, so the answers "
    "are too. Run the cells in order, folded ones included, and aim to be right at the first check. Nothing "
    "here is handed in, so pass over any mention of grading or of later questions."
)


@dataclass(frozen=True)
class Plan:
    master: Master
    ready: dict[Question, str]  # code that may be handed over in place of an answer
    wanted: frozenset[Question] = frozenset()

    def asking(self, question: Question) -> Plan:
        return replace(self, wanted=self.wanted | {question})

    def behind(self, question: Question, is_asked: bool = True) -> set[Question]:
        """The earlier questions that it builds on."""
        everything, found = questions_in(self.master), set()
        for name in question.uses if is_asked else needed_by(self.ready[question]):
            earlier = reversed(everything[: everything.index(question)])
            if giver := next((each for each in earlier if name in each.gives), None):
                found |= {giver, *self.behind(giver, giver in self.wanted or giver not in self.ready)}
        return found

    @cached_property
    def steps(self) -> list[Question]:
        needed = self.wanted.union(*map(self.behind, self.wanted))
        return [question for question in questions_in(self.master) if question in needed]

    @property
    def asked(self) -> list[Question]:
        """A step for which there is no code to hand over is asked as well."""
        return [each for each in self.steps if each in self.wanted or each not in self.ready]

    @property
    def given(self) -> list[Question]:
        return [each for each in self.steps if each not in self.asked]


def notebook_for(plan: Plan, rows: str, known: dict[str, Grasp], written: dict[str, str]) -> Json:
    """`written` has the learner's own written answers, to be set beside the model ones."""
    master = plan.master
    link = quote(f"../../release/{master.name}/{master.notebook}.ipynb")
    title = re.sub(r"^Assignment \d+: ", "", master.title)
    head = [f"# Practice: {title}", HOW.format(title=master.title, link=link), *opening(master)]
    cells = [_text(*head), *_set_up(plan, rows), *_questions(plan, known), *_comparisons(master, written)]
    contents = f"[contents page](../../lessons/{manifest().contents}.ipynb)"
    cells.append(_text("## What next", f"The {contents} shows what you have mastered, and sets more."))
    for at, cell in enumerate(cells):
        cell["id"], cell["source"] = cell.get("id") or f"practice-{at}", _from_practice(cell, master)
    return master.as_notebook(cells)


def _set_up(plan: Plan, rows: str) -> Iterator[Json]:
    """All the given code that draws rows, imports, or defines something."""
    for cell in plan.master.cells:
        if cell.role is Role.ANSWER and with_id(cell.source, rows) != cell.source:
            yield _code(with_id(cell.source, rows))
        elif (
            cell.is_code
            and cell.role in (Role.LOCKED, Role.TEXT)
            and (cell.sets_up or _is_needed(cell, plan))
        ):
            yield _code(cell.source)


def _is_needed(cell: MasterCell, plan: Plan) -> bool:
    if cell in (question.shown for question in plan.asked):
        return False  # it comes with its question
    used = set().union(
        *(each.uses for each in plan.asked), *(needed_by(plan.ready[each]) for each in plan.given)
    )
    defined = defined_names(parsed(cell.source))
    return bool(defined & used) or (bool(defined) and "show(" not in cell.source)


def _questions(plan: Plan, known: dict[str, Grasp]) -> Iterator[Json]:
    seen: set[object] = set()
    for question in plan.steps:
        if (section := question.section) not in seen and "\n" in section:
            yield _text(section)
        seen.add(section)
        if question in plan.given:
            waits = " and ".join(each.name for each in plan.asked if each in plan.behind(question, False))
            note = f"# Run this for {', '.join(sorted(question.gives))}, from {question.test.title}"
            code = f"{note}{f' (answer {waits} first)' * bool(waits)}\n{plan.ready[question].strip()}"
            # Folded, since it may show how one of the questions is done.
            yield _code(code, jupyter={"source_hidden": True}, tags=["raises-exception"] * bool(waits))
            continue
        if question.shown and question.shown not in seen:
            seen.add(question.shown)
            yield _code(question.shown.source)
        why = ""
        if lapse := known[question.name].lapse:
            is_named = lapse.mistake and not question.is_choice
            why = f"*Last time, you {lapse.mistake if is_named else 'did not get this one'}.*"
        heading, _, prompt = question.prompt.partition("\n")
        yield _text(
            heading, why, re.sub(r" For question \d+,.*?\.(?=\s|$)", "", prompt), _earlier(question, plan)
        )
        yield from (_code(cell.source) | {"id": cell.id} for cell in question.answers)
        yield _code(question.test.source, jupyter={"source_hidden": True}) | {"id": question.test.id}


def _earlier(question: Question, plan: Plan) -> str:
    """Folded: the words of the earlier questions that this one may be taking for granted."""
    everything, behind = questions_in(plan.master), plan.behind(question)
    named = re.findall(r"[Qq]uestions? (\d+)", question.prompt)
    texts = []
    for each in everything[: everything.index(question)]:
        is_near = each in behind or each.number in named or each.section == question.section
        if each.section != question.section and "rom here" in each.section:
            texts.append(each.section)
        if each not in plan.asked and not each.is_choice and (is_near or "rom here" in each.prompt):
            texts.append(f"**{each.test.title}**\n\n{each.test.prompt}")
    body = re.sub(r"(?m)^## .*", "", "\n\n".join(dict.fromkeys(texts)))
    return body and _folded("What came before it in the assignment", body)


def _comparisons(master: Master, written: dict[str, str]) -> Iterator[Json]:
    for question in (question for question in master.questions if question.id in written):
        yield _text(
            f"## Mark your own answer: {question.title}",
            _folded("The question", question.prompt),
            "In the assignment, you wrote:",
            textwrap.indent(written[question.id], "> ", bool),
            "Go through the rubric line by line, and find where your answer says each thing. The model "
            "answer's numbers are from other rows than yours.",
            _folded("The model answer and its rubric", question.solution),
        )


def _from_practice(cell: Json, master: Master) -> str:
    """The notebook is in another folder than the assignment, from which its links and files were named."""
    if cell["cell_type"] == "markdown":
        return cell["source"].replace("](../../", "](../")
    source = cell["source"]
    for file in master.files:
        for mark in "\"'":
            source = source.replace(f"{mark}{file}{mark}", f"{mark}../release/{master.name}/{file}{mark}")
    return source


def _folded(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{text.strip()}\n\n</details>"


def _text(*paragraphs: str) -> Json:
    source = "\n\n".join(each.strip() for each in paragraphs if each.strip())
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, **metadata: Any) -> Json:
    kept = {name: value for name, value in metadata.items() if value}
    return {"cell_type": "code", "metadata": kept, "source": source, "outputs": [], "execution_count": None}
