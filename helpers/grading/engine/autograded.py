"""What is kept of a run: the graded notebook for formgrader, and the work on each question.

They hold no hidden test, and nothing of the student's that a browser would run.
"""

import json
import re
import textwrap
from contextlib import suppress
from typing import Any

import numpy as np

from helpers.checks.graph.drawing import Drawing
from helpers.grading.engine.figures import AS_SAVED
from helpers.grading.engine.judge import Marked
from helpers.grading.engine.result import Answer, Work
from helpers.grading.engine.run import Run
from helpers.grading.notebook.master import Json, Master, MasterCell
from helpers.grading.notebook.repair import Step
from helpers.grading.settings import MEGABYTE, Settings

FEW = 6
PICTURES = ("image/png", "image/jpeg")
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


def graded_notebook(
    steps: list[Step], run: Run, answers: dict[str, Answer], master: Master, settings: Settings
) -> bytes:
    cells, room = [], settings.output_mb * MEGABYTE
    for at, step in enumerate(steps):
        cell: Json = {"cell_type": step.kind, "id": f"cell-{at}", "source": step.source, "metadata": {}}
        if step.of:
            cell["metadata"] = dict(step.of.released["metadata"])
        if step.kind == "code":
            outputs = _outputs(run, at)
            room -= len(str(outputs))
            cell |= {"execution_count": None, "outputs": outputs if room >= 0 else []}
        elif step.of is None or step.source != step.of.source or step.attachments:
            cell["source"] = _as_text(step.source)
            cell["attachments"] = {
                name: _pictures(file) for name, file in step.attachments.items() if _pictures(file)
            }
        elif "attachments" in step.of.released:
            cell["attachments"] = step.of.released["attachments"]
        if step.of and (marked := run.marks.get(step.of.id)):
            _add_verdict(cell, marked, step.of.points)
        cells.append(cell)
        if step.elsewhere:
            cells.append(_aside(at, "Elsewhere in this submission", step.elsewhere))
        elif step.of and step.of.id in answers and answers[step.of.id].doubt:
            cells.append(_aside(at, "Confirm the mark above", answers[step.of.id].doubt))
    return json.dumps(master.as_notebook(cells)).encode()


def work_for(question: MasterCell, steps: list[Step], run: Run, master: Master) -> Work:
    own = {at: step for at, step in enumerate(steps) if step.of in master.answers_of[question]}
    outputs = [output for at in own for output in _outputs(run, at)]
    marked = run.marks.get(question.id)
    message = marked.verdict.message if marked else ""
    errors = [output["evalue"] for output in outputs if output["output_type"] == "error"]
    files = [each["data"] for each in outputs if each.get("data", {}).get("text/plain", AS_SAVED) != AS_SAVED]
    files += [file for step in own.values() for file in step.attachments.values()]
    record = marked.record if marked else None
    quantity, value = (record.question.quantity, record.answer) if record else (None, None)
    return Work(
        value=_in_brief(value),
        numbers=_few_numbers(value),
        is_right=bool(record and record.finding.verdict.passed and record.finding.wrong_value is None),
        right_value=_in_brief(quantity.value) if quantity and not isinstance(value, Drawing) else "",
        text="\n\n".join(
            s.source.strip() for s in own.values() if s.kind == "code" or s.source != question.source
        ),
        elsewhere="".join(step.elsewhere for step in own.values()),
        message=message,
        prompt=marked.prompt if marked else "",
        errors=[error for error in errors if error.partition("\n")[0] not in message],
        pictures=[f"data:{kind};base64,{text}" for file in files for kind, text in _pictures(file).items()],
    )


def _few_numbers(value: Any) -> list[float]:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, str | bool) and 0 < np.size(value) <= FEW:
            return [number for number in np.ravel(np.asarray(value, float)).tolist() if np.isfinite(number)]
    return []


def _in_brief(value: Any) -> str:
    if numbers := _few_numbers(value):
        return ", ".join(f"{number:,.0f}" if abs(number) >= 1e4 else f"{number:.4g}" for number in numbers)
    if isinstance(value, str | set | frozenset):
        return (value if isinstance(value, str) else ", ".join(sorted(map(str, value))))[:100]
    return ""


def _outputs(run: Run, at: int) -> list[Json]:
    sent = run.outputs.get(at)
    return [_output(item) for item in sent if isinstance(item, dict)] if isinstance(sent, list) else []


def _aside(at: int, title: str, text: str) -> Json:
    """A note for the marker."""
    source = f"**{title}:**\n\n{textwrap.indent(_as_text(text), '> ')}"
    return {"cell_type": "markdown", "id": f"aside-{at}", "source": source, "metadata": {}}


def _as_text(markdown: str) -> str:
    """A zero-width space keeps a tag from being read as one, and changes nothing on the page."""
    return re.sub(r"<(?=[A-Za-z/!?])", "<\u200b", markdown)


def _add_verdict(cell: Json, marked: Marked, points: float) -> None:
    verdict = marked.verdict
    cell["outputs"] = [{"output_type": "display_data", "data": verdict.bundle(), "metadata": {}}]
    # These outputs make nbgrader's own reading of the cell agree with the score.
    if marked.score == 0:
        cell["outputs"].append(
            {"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": []}
        )
    elif marked.score < points:
        data = {"text/plain": str(marked.score)}
        cell["outputs"] = [
            {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}
        ]


def _output(item: Json) -> Json:
    if "ename" in item:
        name, text = str(item["ename"]), str(item.get("evalue"))
        return {"output_type": "error", "ename": name, "evalue": text, "traceback": [text]}
    if isinstance(data := item.get("data"), dict):
        bundle = {"text/plain": str(data.get("text/plain")), **_pictures(data)}
        return {"output_type": "display_data", "data": bundle, "metadata": {}}
    name = "stderr" if item.get("name") == "stderr" else "stdout"
    return {"output_type": "stream", "name": name, "text": str(item.get("text"))}


def _pictures(data: Any) -> Json:
    found = {kind: data.get(kind) for kind in PICTURES} if isinstance(data, dict) else {}
    return {kind: text for kind, text in found.items() if isinstance(text, str) and BASE64.fullmatch(text)}
