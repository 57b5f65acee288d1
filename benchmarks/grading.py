"""`heldout grade` beside stock nbgrader, on synthetic classes in one run. Start-up and feedback count.

python benchmarks/grading.py 200 02_validation       one assignment, 200 distinct submissions
python benchmarks/grading.py 30 --also 200           every assignment; for 200, nbgrader's time is scaled
python benchmarks/grading.py 2000 02_validation --alone    heldout only, with its peak memory
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from nbgrader.api import Gradebook

from helpers.grading.store.course import Course
from helpers.grading.teaching.demo import synthetic_notebook
from helpers.grading.teaching.initialise import make_course
from helpers.material import MATERIAL

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled once


def make_class(root: Path, name: str, size: int) -> None:
    make_course(root)
    master, chance = Course.at(root).master(name), random.Random(1)
    for number in range(size):
        (folder := root / "submitted" / f"s{number}" / name).mkdir(parents=True)
        notebook = synthetic_notebook(master, f"s{number}", chance)
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")


def run(root: Path, *command: str, watch: bool = False) -> tuple[float, float]:
    """Seconds, and if watched the peak megabytes of all its processes, with shared pages counted once."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while watch and process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        time.sleep(0.5)
    if process.wait():
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - start, peak / 2**20


def marks(root: Path, name: str) -> dict[str, float]:
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "heldout") as gradebook:
        return {each["student"]: each["code_score"] for each in gradebook.submission_dicts(name)}


def ours(root: Path, name: str, size: int, watch: bool = False) -> tuple[float, float]:
    make_class(root, name, size)
    run(root, "heldout", "release", name)
    return run(root, "heldout", "grade", name, watch=watch)


def compare(folder: Path, name: str, size: int, also: int) -> str:
    make_class(stock := folder / "stock", name, size)
    (stock / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'heldout'")
    run(stock, "nbgrader", "generate_assignment", name)
    times: dict[int, list[float]] = {each: [] for each in (size, also) if each}

    def time_ours(root: Path) -> None:
        for each in times:
            times[each].append(ours(root / str(each), name, each)[0])

    # A shared machine's speed drifts, so our runs are made before, between and after nbgrader's two.
    time_ours(first := folder / "first")
    slow = 0.0
    for step in ("autograde", "generate_feedback"):
        slow += run(stock, "nbgrader", step, name)[0]
        time_ours(folder / step)
    fast = median(times[size])
    same = "the same marks" if marks(first / str(size), name) == marks(stock, name) else "DIFFERENT MARKS"
    line = (
        f"{name}: {size} submissions, heldout {fast:.1f} s, nbgrader {slow:.1f} s, {slow / fast:.1f}x, {same}"
    )
    if also:
        # nbgrader's start-up is paid once, and so is not scaled.
        start = 2 * run(stock, "nbgrader", "autograde", "--help")[0]
        fast, slow = median(times[also]), start + (slow - start) * also / size
        line += (
            f"; {also} submissions, heldout {fast:.1f} s, nbgrader {slow:.0f} s scaled, {slow / fast:.1f}x"
        )
    return line


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("size", type=int)
    parser.add_argument("names", nargs="*", default=sorted(p.name for p in MATERIAL.glob("source/[0-9]*")))
    parser.add_argument("--also", type=int, default=0)
    parser.add_argument("--alone", action="store_true")
    options = parser.parse_args()
    for assignment in options.names:
        with tempfile.TemporaryDirectory() as scratch:
            if options.alone:
                seconds, peak = ours(Path(scratch), assignment, options.size, watch=True)
                print(f"{assignment}: {options.size} submissions in {seconds:.1f} s, at most {peak:.0f} MB")
            else:
                print(compare(Path(scratch), assignment, options.size, options.also), flush=True)
