"""The templates behind the feedback pages and the class report. Everything put into them is escaped."""

import json
from functools import cache
from pathlib import Path

import jinja2
import mistune
from markupsafe import Markup

from helpers.checks.verdict import inline_html

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("helpers.grading"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters["inline"] = lambda text: Markup(inline_html(text))
_markdown = mistune.create_markdown(escape=True, plugins=["table"])
TEMPLATES.filters["markdown"] = cache(lambda text: Markup(_markdown(text)))
TEMPLATES.filters["points"] = lambda number: f"{round(number, 2):g}"


@cache
def lesson_title(root: Path, lesson: str) -> str:
    """How a page points to a lesson: by its heading and its file, or not at all if there is none."""
    try:
        cells = json.loads((root / "lessons" / f"{lesson}.ipynb").read_bytes())["cells"]
        heading = "".join(cells[0]["source"]).splitlines()[0].lstrip("# ")
    except (OSError, ValueError, LookupError):
        return ""
    return f"lesson {heading} (`{lesson}.ipynb`)"
