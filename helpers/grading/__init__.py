"""Grading: intake, repair, run, record, then feedback, report and export."""

import sys

CAN_FORK = sys.platform == "linux"  # elsewhere, forking after NumPy has loaded is unsafe or impossible
