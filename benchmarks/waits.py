"""Every wait that a user meets. python benchmarks/waits.py [PART]...

Run it from the project's root. A bare start of Python is timed beside the commands, as their peer.
"""

import csv
import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import ipywidgets
import nbformat
from nbclient import NotebookClient

sys.path.insert(0, ".")
from helpers import load, split
from helpers.grading.lms import write_csv
from helpers.grading.store.course import Course
from helpers.grading.teaching.demo import synthetic_notebook
from helpers.learner.assignments import assignment
from helpers.material import PACKAGE
from helpers.plots import widgets
from tests.course.harness import ASSIGNMENTS, Student
from tests.course.test_assignments import tries

BIN = Path(sys.executable).parent
NAME = "02_validation"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled once


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def timed(folder: Path, *lines: str) -> None:
    for line in lines:
        program, *arguments = shlex.split(line)
        run = partial(
            subprocess.run, [BIN / program, *arguments], cwd=folder, check=True, capture_output=True
        )
        print(f"{seconds(run):6.2f} s  {line}", flush=True)


def learner() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        timed(home := Path(scratch), "python -c pass", "python -c 'from helpers import lm'", "heldout --help")
        timed(
            home, "heldout start . --no-launch", "heldout progress", "heldout practice", "heldout solution 1"
        )
        for names in (ASSIGNMENTS[:1], ASSIGNMENTS):
            print(f"With {len(names)} of the assignments done:")
            for name in names:
                (home / f"release/{name}/{name}.ipynb").write_text(json.dumps(assignment(name).solved()))
            timed(home, "heldout progress", "heldout progress", "heldout practice")
        timed(home, "heldout demo")


def term(size: int) -> None:
    print(f"A class of {size}:")
    with tempfile.TemporaryDirectory() as scratch:
        timed(root := Path(scratch), "heldout init .")
        master, chance = Course.at(root).master(NAME), random.Random(1)
        people = [[f"Synthetic, S{n}", str(n), f"s{n}"] for n in range(1, size + 1)]
        write_csv(root / "class.csv", [["Student", "ID", "SIS Login ID"], *people])
        with zipfile.ZipFile(root / "class.zip", "w") as archive:
            for _, number, login in people:
                notebook = json.dumps(synthetic_notebook(master, login, chance))
                archive.writestr(f"synthetic{login}_{number}_{number}_{NAME}.ipynb", notebook)
        timed(root, "heldout roster class.csv", f"heldout release {NAME} --due 2030-01-01")
        timed(root, *[f"heldout grade {NAME} class.zip"] * 2, f"heldout mark {NAME} --export sheet.csv")
        with (root / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [row | {"mark": "3"} for row in csv.DictReader(file)]
        write_csv(root / "sheet.csv", [list(rows[0]), *(list(row.values()) for row in rows)])
        timed(
            root,
            f"heldout mark {NAME} --import sheet.csv",
            f"heldout export {NAME} --to canvas --output marks.csv",
            "heldout status",
            f"heldout extend {NAME} s1 --until 2030-01-05",
            f"heldout void {NAME} 3",
            f"heldout withdraw {NAME}",
            "heldout upgrade",
            f"heldout new cars --data {PACKAGE / 'datasets/auto.csv'} --formula 'mpg ~ weight'",
            "heldout release",
        )


def small() -> None:
    term(30)


def large() -> None:
    term(2000)


def checks() -> None:
    times = []
    for name in ASSIGNMENTS:
        for each in tries(name):
            # A new one, so that nothing has been worked out already.
            student = Student(name, "timing", released=True)
            student.answer_all(until=each.question)
            student.run(each.code, each.question, may_fail=True)
            times.append((seconds(partial(student.check, each.question)), name, each.question))
    times.sort()
    print(f"{times[len(times) // 2][0]:6.3f} s  the median of {len(times)} checks")
    for taken, name, question in times[-3:]:
        print(f"{taken:6.3f} s  checking {question} in {name}")


def sliders() -> None:
    soldiers, cars = load("soldiers"), split(load("auto"), 0.1)
    for show, arguments in {
        widgets.fit_by_hand: (soldiers, "height", "weight"),
        widgets.drag_outlier: (soldiers, "height", "weight"),
        widgets.polynomial_degree: (*cars, "horsepower", "mpg"),
    }.items():
        with mock.patch.object(ipywidgets, "VBox") as box, mock.patch.object(widgets, "display"):
            show(*arguments)
        slider = box.call_args.args[0][0]
        print(f"{seconds(partial(setattr, slider, 'value', slider.max)):6.3f} s  a move in {show.__name__}")


def lessons() -> None:
    for path in sorted(Path("lessons").glob("*.ipynb")):
        run = partial(
            NotebookClient(nbformat.read(path, 4)).execute, cwd="lessons", stderr=subprocess.DEVNULL
        )
        print(f"{seconds(run):6.2f} s  {path.stem}, with its kernel's start")


if __name__ == "__main__":
    for part in (learner, small, large, checks, sliders, lessons):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
