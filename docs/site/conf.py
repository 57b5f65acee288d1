"""Sphinx's settings for `make site`. Its sources are the README, the manual and the committed lessons."""

import json
import shutil
from pathlib import Path

import matplotlib
from docutils import nodes

from helpers.files import visible_files
from helpers.grading.reports.rendering import maths
from helpers.grading.teaching.hosted.packing import hosted_file
from helpers.manifest import manifest
from helpers.material import MATERIAL

CONTENTS = f"lessons/{manifest().contents}"
PARTS = {
    "The course": [CONTENTS, *(f"lessons/{name}" for name in manifest().covers)],
    "Learning": ["learning", "glossary", "helpers", "data"],
    "Teaching": ["syllabus", "teaching", "term", "marking", "lms", "writing-questions", "grading"],
    "The project": ["benchmarks", "architecture", "/CHANGELOG"],
}
ON_COLAB = (
    "\n\nTo run a lesson, [install the course](../docs/learning.md). Each assignment's link downloads its "
    'notebook, which [also works on Colab](../docs/learning.md#on-colab) with <a href="../helpers.py" '
    "download>helpers.py</a>."
)

project = html_title = "Held Out"
extensions = ["myst_nb"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "lessons/*.ipynb"]
myst_enable_extensions = ["dollarmath"]
myst_dmath_allow_digits = myst_dmath_allow_space = False  # so that prices are not taken for maths
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"
highlight_language = "text"
html_theme = "furo"
html_math_renderer = "mathml"
html_static_path, html_css_files = ["static"], ["site.css"]
html_show_copyright = html_show_sphinx = html_copy_source = False


def prepare(app, name, source):
    if name == root_doc:
        for caption, pages in PARTS.items():
            entries = "\n".join(page if "/" in page else f"docs/{page}" for page in pages)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n"
    elif name.startswith("lessons/"):
        notebook = json.loads(source[0].replace("](../release/", "](path:../release/"))  # as downloads
        if name == CONTENTS:  # the rest of the page needs a running kernel
            text = "".join(notebook["cells"][0]["source"]).partition("\n\n## ")[0].partition("\n")[2]
            notebook["cells"] = [notebook["cells"][0] | {"source": f"# Contents\n{text}{ON_COLAB}"}]
        for cell in notebook["cells"]:
            for output in (each for each in cell.get("outputs", ()) if "alt" in each.get("metadata", {})):
                output["data"] = {"image/png": output["data"]["image/png"]}  # of a slider, its still picture
                cell["metadata"]["mystnb"] = {"image": {"alt": output["metadata"]["alt"]}}
        source[0] = json.dumps(notebook)


def write_maths(writer, node):
    """As MathML, which needs no script from another site."""
    is_block = isinstance(node, nodes.math_block)
    text = maths(node.astext().replace("\\log", "\\,\\log\\,"), "block" if is_block else "inline")
    writer.body.append(f"<div class='math-wrapper'>{text}</div>" if is_block else text)
    raise nodes.SkipNode


def finish(app, error):
    if not error:
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))
        for font in ("DejaVuSerif.ttf", "LICENSE_DEJAVU"):
            shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf", font), Path(app.outdir, "_static"))
        lessons = {f"lessons/{path.name}": path.read_bytes() for path in visible_files(MATERIAL / "lessons")}
        Path(app.outdir, "helpers.py").write_bytes(hosted_file(lessons, []))


def setup(app):
    app.add_html_math_renderer("mathml", (write_maths, None), (write_maths, None))
    app.connect("source-read", prepare)
    app.connect("build-finished", finish)
