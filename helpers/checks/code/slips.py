"""Find a slip that no list foresaw: one small edit to the student's own code that gives the right value."""

from dataclasses import dataclass
from textwrap import shorten

from helpers.checks.code.search import Change

# Each kind of edit: what completes "14 students ...", and what is said. Neither writes the repair.
SLIPS = {
    "rounding": ("rounded along the way", "`{}` throws away digits that are needed. Round last, if at all."),
    "indent": ("indented a line into a loop", "Look at how far `{}` is indented: when does it run?"),
    "total": ("overwrote a running total", "Each time round the loop, `{}` forgets the turns before."),
    "discarded": ("did not keep a method's result", "`{}` gives back a result, and nothing keeps it."),
    "chained": (
        "chained comparisons of columns",
        "Columns cannot be compared in a chain, as in `{}`. Make two comparisons.",
    ),
    "sorting": ("sorted the wrong way", "Which values does `{}` put first?"),
    "caret": (
        "wrote ^ for a power",
        "In `{}`, `^` is not a power. It is one in R and in a formula, but not in Python.",
    ),
    "operator": ("used the wrong operator", "The operator in `{}` is not the one that you need."),
    "operators": ("used the wrong operator", "In `{}`, two operators have changed places."),
    "comparison": ("used the wrong comparison", "The comparison in `{}` is not the one that you need."),
    "brackets": (
        "misplaced the brackets",
        "Look at the brackets in `{}`: its steps are done in the wrong order.",
    ),
    "sequence": ("did two steps in the wrong order", "In `{}`, two steps are done in the wrong order."),
    "order": ("put two values in the wrong order", "In `{}`, two values have changed places."),
    "position": ("confused a position with a label", "Look at `{}`: a row's position is not its label."),
    "function": ("used the wrong function or attribute", "`{}` does not give what is needed here."),
    "uncalled": ("left out a method's brackets", "`{}` is a method, and has not been called."),
    "variable": ("used the wrong variable", "`{}` is not the variable that belongs here."),
    "one variable": (
        "used the wrong variable",
        "In one of its places, `{}` is not the variable that belongs there.",
    ),
    "column": ("used the wrong column or label", "`{}` is not the column or label that belongs here."),
    "one column": (
        "used the wrong column or label",
        "In one of its places, `{}` is not the column that belongs there.",
    ),
    "exchange": ("exchanged two names", "`{}` have changed places."),
    "formula": ("fitted another model", "The formula `{}` is not the model that the question describes."),
    "typed": ("typed a value in place of a variable", "`{}` is typed in, where a variable belongs."),
    "no option": ("left out an option", "`{}` has not been told something that the question specifies."),
    "extra term": ("put an extra term in the formula", "The formula `{}` has a term too many."),
    "missing term": ("left a term out of the formula", "The formula `{}` lacks a term."),
    "term order": (
        "took coefficients by position from terms in another order",
        "The coefficients come in the order of the terms in `{}`, which is not the order used here.",
    ),
    "joined terms": ("joined a formula's terms wrongly", "Look at how the terms of `{}` are joined."),
    "transformation": (
        "transformed a formula's column wrongly",
        "In `{}`, one column is not on the scale or in the form asked for.",
    ),
    "formula column": (
        "used the wrong column in the formula",
        "The formula `{}` names a column that does not belong there.",
    ),
    "formula number": ("used the wrong number in the formula", "A number in `{}` is not the one needed."),
    "extra": ("took a step too many", "`{}` takes a step that does not belong."),
    "number": ("used the wrong number", "The number `{}` is not the one that belongs here."),
    "count": ("miscounted", "`{}` is not quite the count that belongs here."),
    "option": ("gave a function the wrong option", "Look at the options that you give to `{}`."),
    "divisor": ("mixed n and n - 1", "Look at what `{}` divides by: n, or n - 1?"),
    "missing": ("left out a step", "One more step is needed on `{}`."),
}


@dataclass(frozen=True)
class Slip:
    name: str
    message: str
    changes: int


def slip_of(*changes: Change) -> Slip:
    names, messages = zip(*(SLIPS[change.kind] for change in changes), strict=True)
    places = (shorten(change.place, 90, placeholder=" …") for change in changes)
    opening = "One small change" if len(changes) == 1 else "Two small changes"
    pointers = " ".join(message.format(place) for message, place in zip(messages, places, strict=True))
    return Slip(names[0], f"{opening} would put this right. {pointers}", len(changes))
