"""From a learning management system's download to `submitted/`, and from marks to its import file."""

from helpers.grading.lms.csvfile import write_csv
from helpers.grading.lms.download.unpacking import Unpacked, unpack
from helpers.grading.lms.origin import Origin, read_origin
from helpers.grading.lms.upload.exporting import TARGETS, Exported, export
from helpers.grading.lms.upload.marks import Mark

__all__ = [
    "TARGETS",
    "Exported",
    "Mark",
    "Origin",
    "Unpacked",
    "export",
    "read_origin",
    "unpack",
    "write_csv",
]
