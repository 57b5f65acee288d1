"""Every wait that a user meets, apart from grading a large class. python benchmarks/waits.py

Run it from the project's root. A bare start of Python is timed beside the commands, as their peer.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import ipywidgets
import nbformat
from nbclient import NotebookClient

sys.path.insert(0, ".")
from helpers import load, split
from helpers.plots import widgets
from tests.course.harness import ASSIGNMENTS, Student
from tests.course.test_assignments import tries

BIN = Path(sys.executable).parent
COMMANDS = [
    ["python", "-c", "pass"],
    ["heldout", "--help"],
    ["python", "-c", "import helpers"],
    ["python", "-c", "from helpers import lm"],
    ["heldout", "start", "--no-launch"],
    ["heldout", "progress"],
    ["heldout", "solution", "01_line"],
    ["heldout", "init", "."],
    ["heldout", "release", "02_validation"],
    ["heldout", "release"],
    ["heldout", "demo"],
    ["heldout", "grade", "02_validation", "heldout-demo/synthetic-class.zip"],
    ["heldout", "grade", "02_validation"],
    ["heldout", "export", "02_validation", "--to", "canvas", "--output", "marks.csv"],
]


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def commands() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for program, *arguments in COMMANDS:
            run = partial(
                subprocess.run, [BIN / program, *arguments], cwd=folder, check=True, capture_output=True
            )
            print(f"{seconds(run):6.2f} s  {program} {' '.join(arguments)}")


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
    for part in (commands, checks, sliders, lessons):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
