"""What a check tells the student. A word and a symbol carry the verdict; colour only repeats it."""

import re
from dataclasses import dataclass
from enum import Enum
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from helpers.manifest import Place, manifest
from helpers.material import MANIFEST, MATERIAL


class Status(Enum):
    NOT_ATTEMPTED = "Not attempted"
    CORRECT = "Correct"
    NOT_YET = "Not yet"
    RECORDED = "Recorded"  # in an exam: the form is right, and the value is marked later


LOOKS = {
    Status.NOT_ATTEMPTED: ("○", "#8c8c8c"),
    Status.CORRECT: ("✓", "#009e73"),
    Status.NOT_YET: ("✗", "#d55e00"),
    Status.RECORDED: ("●", "#0072b2"),
}


@dataclass(frozen=True)
class Verdict:
    name: str
    status: Status
    message: str = ""
    mistake: str = ""
    topic: str = ""

    @property
    def passed(self) -> bool:
        return self.status in (Status.CORRECT, Status.RECORDED)

    def bundle(self) -> dict[str, Any]:
        """The verdict as a notebook output, in plain text and in HTML."""
        symbol, colour = LOOKS[self.status]
        place = (
            manifest((_course_folder() or MATERIAL).resolve()).places.get(self.topic)
            if self.status is Status.NOT_YET
            else None
        )
        return box(f"{symbol} {self.status.value}: `{self.name}`", self.message, colour, place)


class CheckFailed(AssertionError):
    """Raised only under nbgrader, which takes an error to mean a failed test."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback, which would quote hidden tests.
        return [str(self)]


def box(title: str, text: str, colour: str, place: Place | None = None) -> dict[str, Any]:
    """Text takes the theme's own colour, on a tint that works on light and dark."""
    style = f"border-left:4px solid {colour};background:{colour}1f;padding:.5em .8em;max-width:52em"
    lines, body = [title, text], f"<div>{inline_html(text)}</div>" if text else ""
    if place:
        where = f"lesson {place.lesson}" + (f", “{place.section}”" if place.section else "")
        lines.append(f"See {where}")
        link = f"<a href='{_address(place)}'>{escape(where)}</a>" if _course_folder() else escape(where)
        body += f"<div>See {link}</div>"
    html = (
        f"<div class='tex2jax_ignore mathjax_ignore' style='{style}'><b>{inline_html(title)}</b>{body}</div>"
    )
    return {"text/plain": "\n".join(filter(None, lines)), "text/html": html}


def _course_folder() -> Path | None:
    """From the notebook's own, which is usually two below it. A hosted kernel has none."""
    return next((up for up in map(Path, ("../..", "..", ".")) if (up / MANIFEST).exists()), None)


def _address(place: Place) -> str:
    """JupyterLab names a heading by its text, with hyphens for spaces."""
    path = Path(_course_folder() or "", "lessons", f"{place.lesson}.ipynb").as_posix()
    return path + (f"#{quote(place.section.replace(' ', '-'))}" if place.section else "")


def inline_html(text: str) -> str:
    """Escaped text, with Markdown's `code` and *emphasis*."""
    marks = r"`([^`]+)`|(?<!\w)\*(\w[\w ]*)\*(?!\w)"
    return re.sub(marks, lambda m: f"<code>{m[1]}</code>" if m[1] else f"<i>{m[2]}</i>", escape(text))
