"""The `heldout` command. Each command imports what it needs when it runs, so that --help is quick."""

import gc
import sys
from importlib import import_module
from typing import Annotated, Any
lazy from importlib.metadata import version

import typer
from typer.core import TyperGroup

from helpers.cli import learning, teaching, term
from helpers.errors import HeldOutError
from helpers.material import PACKAGE
lazy from helpers.grading.sandbox.launching import WORKERS

# Their first lines would load web servers and clients that no command uses.
SPARINGLY = ["nbgrader", "nbgrader.auth", "nbgrader.preprocessors"]
GROUPS: dict[str, list[Any]] = {
    "Learning": [learning.start, learning.progress, learning.practice, learning.solution]
}
if (PACKAGE / "grading" / "teaching").is_dir():  # a class's zip leaves it out
    GROUPS |= {
        "Teaching, before the term": [term.demo, term.init, term.roster, term.new],
        "Teaching, each week": [teaching.release, teaching.grade, teaching.mark, teaching.export],
        "Teaching, when needed": [term.status, term.extend, term.void, term.withdraw, term.upgrade],
    }


class Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, commands in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(each.__name__, each.__doc__) for each in commands])


app = typer.Typer(
    cls=Grouped,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (command for commands in GROUPS.values() for command in commands):
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"heldout {version('heldout')}")
        raise typer.Exit


@app.callback()
def heldout(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Held Out: a linear regression course in Jupyter notebooks."""


def _spare_imports() -> None:
    # jsonschema is slow to load these optional checkers of formats, which nothing here uses.
    for checker in ("rfc3987_syntax", "isoduration"):
        sys.modules.setdefault(checker, None)  # type: ignore[arg-type]
    sys.set_lazy_imports("all")
    try:
        for package in SPARINGLY:
            import_module(package)
    finally:
        sys.set_lazy_imports("normal")
    gc.set_threshold(50_000)  # imports make much that lasts, and little to collect


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    if sys.argv[1:2] == ["grade"] and "--help" not in sys.argv:
        WORKERS.prepare()  # its imports are the longest wait, so they begin before the options are read
    _spare_imports()
    try:
        app(prog_name="heldout")
    except (HeldOutError, OSError) as error:
        sys.exit(f"heldout: {error}")
    finally:
        gc.freeze()  # or Python would go through it all before it exits
