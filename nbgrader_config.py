"""nbgrader's settings for this course. The command line, formgrader and `heldout` all read them.

Classes are named by string: nbgrader ignores an import error here, but stops on a bad string.
"""

from pathlib import Path

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = "heldout"

# Good for one account. For a class on a JupyterHub, name a folder that every student can reach.
(root / ".exchange").mkdir(exist_ok=True)
c.Exchange.root = str(root / ".exchange")

c.GenerateAssignment.preprocessors = ["helpers.grading.hooks.Release"]
