"""A formula's terms. formulaic does the algebra: `a * b` is `a + b + a:b`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser

from helpers.errors import FormulaError
from helpers.formula.notation import ALGEBRA, refuse_misreadings, refuse_other_models
from helpers.formula.syntax import BINDING, Call, Constant, Name, Node, deparse, names_in, parse

MOST_TERMS = 5000
MOST_PRODUCTS = 200_000  # formulaic forms every product before it drops the repeats
MOST_WRITTEN = 400  # each operator is one level of recursion


@dataclass(frozen=True)
class Formula:
    """A variable is a column or a function of columns. A term is a product of variables."""

    text: str
    response: str
    terms: tuple[tuple[str, ...], ...]
    offsets: tuple[str, ...]
    intercept: bool
    variables: dict[str, Node]

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The variables that a prediction needs."""
        return tuple(dict.fromkeys([*(name for term in self.terms for name in term), *self.offsets]))

    def spelt_out(self, terms: Sequence[tuple[str, ...]] | None = None) -> str:
        """With every term written, or with other `terms` in their place."""
        parts = [*map(":".join, self.terms if terms is None else terms), *self.offsets]
        return f"{self.response} ~ {' + '.join(parts) or '1'}" + " - 1" * (not self.intercept)


def updated(old: Formula, change: str) -> str:
    """R's `update`: a dot in `change` stands for that side of the old formula."""
    if not isinstance(change, str) or change.count("~") != 1:
        raise FormulaError(f"A change is a formula with dots, such as '. ~ . + year'. Got {change!r}.")
    left, right = (parse(side.strip() or ".") for side in change.split("~"))
    response, terms = old.variables[old.response], parse(old.spelt_out().partition(" ~ ")[2])
    if isinstance(response, Call) and response.function in BINDING and left != Name("."):
        response = Call("(", (response,))
    text = f"{deparse(_filled(left, response))} ~ {deparse(_filled(right, Call('(', (terms,))))}"
    return read_formula(text, ()).spelt_out()


def _filled(node: Node, dot: Node) -> Node:
    if isinstance(node, Call):
        return replace(node, args=tuple(_filled(arg, dot) for arg in node.args))
    return dot if node == Name(".") else node


@lru_cache(maxsize=256)
def read_formula(text: str, columns: tuple[str, ...]) -> Formula:
    """Expand `text`, in which `.` stands for each of `columns` that the response does not use."""
    if text.count("~") != 1 or text.strip().startswith("~"):
        raise FormulaError(f"A formula is the response, one ~, then the predictors: 'y ~ x'. Got {text!r}.")
    if sum(map(text.count, "+-*:(")) > MOST_WRITTEN:
        raise FormulaError(
            f"A formula may spell out {MOST_WRITTEN} terms. Select the columns and use 'y ~ .'."
        )
    tree = parse(text)
    if not isinstance(tree, Call) or tree.function != "~":
        raise FormulaError(f"The ~ in {text!r} must stand outside all brackets.")
    left, right = tree.args
    refuse_other_models(left)
    refuse_misreadings(right)
    response = deparse(left)
    variables = {response: left}
    taken = names_in(left)
    others = [Name(column) for column in columns if column not in taken] if "." in text else []
    algebra = _with_placeholders(right, variables, others)
    if _products(right, len(others)) > MOST_PRODUCTS:
        raise FormulaError(f"{text!r} expands to too many terms. Ask for fewer interactions.")
    try:
        places = _expanded(algebra)
    except (FormulaicError, TypeError) as error:
        raise FormulaError(f"The terms of {text!r} cannot be expanded. Put arithmetic in I().") from error
    if len(places) > MOST_TERMS:
        raise FormulaError(f"{text!r} has {len(places):,} terms. The limit is {MOST_TERMS:,}.")

    labels = list(variables)
    offsets = [label for label in labels if label.startswith("offset(")]
    # R orders a term's variables by first mention, and terms by how many variables they have.
    terms = [tuple(labels[i] for i in term) for term in sorted(places, key=len) if term not in ([], [0])]
    return Formula(
        text=deparse(tree),
        response=response,
        terms=tuple(term for term in terms if not set(term) & set(offsets)),
        offsets=tuple(offsets),
        intercept=_intercept(right) is not False,
        variables=variables,
    )


@lru_cache(maxsize=256)
def _expanded(algebra: str) -> list[list[int]]:
    """The numbers of each term's variables. Most formulas differ only in their names."""
    terms = DefaultFormulaParser().get_terms(algebra).root
    return [sorted(int(f.expr[1:]) for f in term.factors if f.expr != "1") for term in terms]


def _with_placeholders(node: Node, variables: dict[str, Node], others: list[Name]) -> str:
    """The algebra alone, with v1, v2, ... for the variables, which are added to `variables`."""
    if node == Name("."):
        return "(" + (" + ".join(_with_placeholders(name, variables, []) for name in others) or "1") + ")"
    if isinstance(node, Constant):
        if node.text not in ("0", "1"):
            raise FormulaError(f"{node.text} is not a term. Put arithmetic in I(), as in I(2 * x).")
        return node.text
    if isinstance(node, Call) and node.function in ALGEBRA:
        first = _with_placeholders(node.args[0], variables, others)
        if len(node.args) == 1:
            return f"({first})" if node.function == "(" else node.function + first
        if node.function == "^":
            return f"{first}^{deparse(node.args[1])}"
        second = _with_placeholders(node.args[1], variables, others)
        return f"({first}):({second})" if node.function == "%in%" else f"{first} {node.function} {second}"
    label = deparse(node)
    variables.setdefault(label, node)
    return f"v{list(variables).index(label)}"


def _products(node: Node, dot: int) -> float:
    """At most how many terms the expansion passes through."""
    if not isinstance(node, Call) or node.function not in ALGEBRA:
        return dot if node == Name(".") else 1
    a, b = _products(node.args[0], dot), _products(node.args[1], dot) if len(node.args) == 2 else 0
    if node.function == "^":
        power = node.args[1]
        if not (isinstance(power, Constant) and isinstance(power.value, float)):
            raise FormulaError("Outside I(), ^ takes a whole number, as in (a + b + c)^2.")
        return min(a, MOST_PRODUCTS) ** min(power.value, 30)
    return {"*": a * b + a + b, ":": a * b, "%in%": a * b}.get(node.function, a + b)


def _intercept(node: Node, adding: bool = True) -> bool | None:
    """The formula's last word on the intercept: `+ 1` keeps it, `- 1` and `+ 0` remove it."""
    if isinstance(node, Constant):
        return bool(node.value) == adding
    if not isinstance(node, Call) or node.function not in ALGEBRA:
        return None
    if node.function == "^":
        return _intercept(node.args[0], adding)
    last = _intercept(node.args[-1], adding != (node.function == "-"))
    return _intercept(node.args[0], adding) if last is None and len(node.args) == 2 else last
