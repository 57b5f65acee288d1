"""The zip that a class installs and works from."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib import metadata

from helpers.errors import CourseError
from helpers.files import visible_files
from helpers.material import EDITION, MATERIAL, PACKAGE

BUNDLE = "heldout-course"
INSTRUCTORS = tuple(f"grading/{part}" for part in ("lms", "store", "reports", "teaching", "marking", "hooks"))
README = """\
# Held Out

You need Python 3.15 or later. In this folder, run:

    python3 -m venv .venv
    .venv/bin/python -m pip install .
    .venv/bin/heldout start ~/held-out

On Windows:

    py -m venv .venv
    .venv\\Scripts\\python -m pip install .
    .venv\\Scripts\\heldout start ~/held-out

With conda: `conda env create -f environment.yml`, `conda activate heldout`, `heldout start ~/held-out`.

JupyterLab opens on the contents page, and your work is kept in `held-out` in your home folder. Run the last
command again to come back. When you are given a newer zip, repeat these steps in it: new material is added,
corrections are brought in, and your answers are kept. Hand in the notebook from `held-out/release`.

## If you cannot install anything

1. In Colab, choose File > Upload notebook, and pick an assignment from `release` or a lesson from `lessons`.
   The contents page is not for Colab.
2. Open the Files pane at the left, and upload `colab/helpers.py`, under exactly the name `helpers.py`. Do
   that again whenever the runtime is new.
3. Work as usual. To hand in, choose File > Download > Download .ipynb.
"""


def zipped(material: dict[str, bytes], requirements: list[str]) -> bytes:
    """`material` is the lessons and the assignments, by their paths."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (*material.items(), *_software(requirements)):
            archive.writestr(f"{BUNDLE}/{name}", content)
    return buffer.getvalue()


def requirement(package: str) -> str:
    """One of the class's own packages, under the name that pip knows it by."""
    name, versions = re.split(r"(?=[<>=!~]|$)", package, maxsplit=1)
    try:
        return metadata.distribution(metadata.packages_distributions().get(name, [name])[0]).name + versions
    except metadata.PackageNotFoundError:
        raise CourseError(
            f"c.HeldOut.packages names {name}, which grading could not import. Install it beside Held Out."
        ) from None


def _software(requirements: list[str]) -> Iterator[tuple[str, bytes | str]]:
    for path in visible_files(PACKAGE):
        if not (name := path.relative_to(PACKAGE).as_posix()).startswith(INSTRUCTORS):
            yield f"helpers/{name}", path.read_bytes()
    for name in ("environment.yml", "LICENSE", "docs/data.md"):
        yield name, (MATERIAL / name).read_bytes()
    yield "README.md", README
    yield EDITION, datetime.now(UTC).isoformat(timespec="microseconds")
    yield "pyproject.toml", project_file(requirements, "lessons", "release")


def project_file(requirements: list[str], *folders: str) -> str:
    """pyproject.toml, with more dependencies, for an installation that carries only these of our folders."""
    project = (MATERIAL / "pyproject.toml").read_text(encoding="utf-8")
    more = "".join(f'    "{each}",\n' for each in requirements)
    project = project.replace("\ndependencies = [\n", f"\ndependencies = [\n{more}")
    return re.sub(rf'(?m)^"(?!({"|".join(folders)})").* = "heldout_course/.*\n', "", project)
