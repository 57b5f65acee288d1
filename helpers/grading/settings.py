"""The limits on a submission. Set any of them in nbgrader_config.py, as `c.HeldOut.cell_seconds = 60`."""

import sys
from dataclasses import dataclass

MEGABYTE = 2**20


@dataclass(frozen=True)
class Settings:
    cell_seconds: float = 30
    notebook_seconds: float = 600
    memory_mb: int = 2048
    file_mb: int = 64  # for each file that the student's code writes
    output_mb: int = 16  # kept of a notebook's output
    submission_mb: int = 64
    allow_unconfined: bool = False  # grade even where the system cannot confine students' code
    confine: bool = True
    fork: bool = sys.platform == "linux"  # elsewhere, forking after NumPy has loaded is unsafe or impossible
    private: tuple[str, ...] = ()  # folders to keep students' code out of, even inside a system folder
