"""Markdown and its maths as HTML that needs no script and no network, and can hold none."""

from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

ATTRIBUTES = {
    "display",
    "mathvariant",
    "stretchy",
    "accent",
    "fence",
    "linethickness",
    "width",
    "columnalign",
}
LONGEST_FORMULA = 2000


class _Renderer(mistune.HTMLRenderer):
    def image(self, text: str, url: str, title: Any = None) -> str:
        return ""  # a pasted picture is shown beside the text, and no other is fetched

    def inline_math(self, text: str) -> str:
        return maths(text, "inline")

    def block_math(self, text: str) -> str:
        return maths(text, "block")


def maths(latex: str, display: str) -> str:
    try:
        if len(latex) <= LONGEST_FORMULA:
            return _written(convert_to_element(latex, display=display))
    except Exception:  # the converter has many errors for LaTeX that is amiss, and no common kind
        pass
    return f"<code>{escape(latex)}</code>"


def _written(element: Element) -> str:
    """The converter trusts its input, so its elements are written out here."""
    kept = "".join(
        f' {name}="{escape(value)}"' for name, value in element.attrib.items() if name in ATTRIBUTES
    )
    inside = escape(unescape(element.text or "").replace("\\_", "_")) + "".join(map(_written, element))
    return f"<{element.tag}{kept}>{inside}</{element.tag}>"


_AS_TYPED = mistune.create_markdown(
    renderer=_Renderer(escape=True), hard_wrap=True, plugins=["table", "math"]
)


@lru_cache(maxsize=512)
def as_html(markdown: str) -> Markup:
    """A line that was typed stays a line."""
    return Markup(_AS_TYPED(markdown))
