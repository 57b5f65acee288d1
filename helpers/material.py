"""Where the course's notebooks are: beside the package in a checkout, or in the wheel's own folder."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INSTALLED = PACKAGE.parent / "heldout_course"
MANIFEST = "lessons/course.toml"
MATERIAL = PACKAGE.parent if (PACKAGE.parent / MANIFEST).exists() else INSTALLED
EDITION = "release/edition.txt"  # in a class's zip: when it was made
BESIDE = "beside"  # in helpers.py: the files that lie beside each assignment's notebook
WORKSPACE = ".heldout-workspace.json"  # marks a learner's folder, and has each file's fingerprint
