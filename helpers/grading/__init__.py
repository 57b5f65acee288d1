"""Grading: intake, repair, run, record, then feedback, report and export."""
