"""Which figures are rendered. One takes longer than the rest of a notebook, and most are never looked at."""

from typing import Any

from helpers.grading.engine.judge import Marked
from helpers.grading.notebook.master import Master, Role
from helpers.grading.notebook.repair import Step
from helpers.grading.sandbox.process import Process, Stopped

NOT_DRAWN = {"name": "stdout", "text": "[A figure. To see it, grade again with --draw.]\n"}
AS_SAVED = "[The figure as it was saved, perhaps before the last edit. To redraw it, grade with --draw.]\n"


def is_for_a_marker(step: Step, master: Master) -> bool:
    """A task is marked on whatever the student added."""
    if step.of:
        return step.of.role is Role.WRITTEN
    return any(question.role is Role.TASK for question in master.questions)


def with_figures(
    outputs: Any, step: Step, marks: dict[str, Marked], master: Master, process: Process, seconds: float
) -> Any:
    """A cell's outputs. An answer that lost points has its figures drawn, and any other shows those saved."""
    if not isinstance(outputs, list) or not any(map(_is_undrawn, outputs)):
        return outputs
    tests = (test for test, answers in master.answers_of.items() if step.of in answers and test.id in marks)
    is_wanted = any(marks[test.id].score < test.points for test in tests)
    saved = ([{"text": AS_SAVED}, {"data": picture | {"text/plain": AS_SAVED}}] for picture in step.saved)
    found = []
    for item in outputs:
        if not _is_undrawn(item):
            found.append(item)
        else:
            found += (is_wanted and _drawn(item["undrawn"], process, seconds)) or next(saved, [NOT_DRAWN])
    return found


def _is_undrawn(item: Any) -> bool:
    return isinstance(item, dict) and "undrawn" in item


def _drawn(number: Any, process: Process, seconds: float) -> list[Any]:
    try:
        reply = process.ask("draw", seconds, number=number)
    except Stopped:
        return []
    return reply if isinstance(reply, list) else []
