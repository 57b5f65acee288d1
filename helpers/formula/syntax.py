"""Read R's expression syntax into a tree, and write a tree as R would name it.

Python's parser will not do: in R `^` is a power, `&` binds looser than `>`, and names hold dots.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from helpers.errors import FormulaError
from helpers.formula.numbers import format_together


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Constant:
    value: float | str | bool
    text: str


@dataclass(frozen=True)
class Call:
    """A function, an operator or a bracket, applied to arguments. Unnamed arguments have the key ""."""

    function: str
    args: tuple[Node, ...]
    keys: tuple[str, ...] = ()


Node = Name | Constant | Call

BINDING = {
    "~": 1, "|": 2, "||": 2, "&": 3, "==": 5, "!=": 5, "<": 5, ">": 5, "<=": 5, ">=": 5,
    "+": 6, "-": 6, "*": 7, "/": 7, "%%": 8, "%/%": 8, "%in%": 8, ":": 9, "^": 11,
}  # fmt: skip
PREFIX_BINDING = {"!": 4, "-": 10, "+": 10}
COMPARING = {"==", "!=", "<", ">", "<=", ">="}
UNSPACED = {"/", "^", ":", "%%", "%/%"}
TRUTH = {"TRUE": True, "FALSE": False, "True": True, "False": False}
NAME = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
TOKEN = re.compile(
    rf"""\s*(?:(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?)|(?P<name>{NAME}|`[^`]+`)
    |(?P<text>"[^"]*"|'[^']*')|(?P<symbol>\*\*|\|\||%in%|%/?%|[<>=!]=|\S))""",
    re.VERBOSE,
)


@lru_cache(maxsize=256)
def parse(text: str) -> Node:
    """The tree of one R expression."""
    reader = _Reader(text.replace("splines::", ""))
    tree = reader.expression(0)
    reader.expect("")
    return tree


class _Reader:
    """Precedence climbing over the tokens."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = [(m.lastgroup or "", m.group(m.lastgroup or 0)) for m in TOKEN.finditer(text)]
        self.tokens = [("end", "")] * 2 + [(k, "^" if t == "**" else t) for k, t in reversed(found)]

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[-ahead][1]

    def expect(self, token: str) -> None:
        if self.peek() != token:
            raise self.surprise(self.peek())
        self.tokens.pop()

    def surprise(self, token: str) -> FormulaError:
        if not token:
            return FormulaError(f"The formula {self.text!r} stops too soon: a term or a ')' is missing.")
        return FormulaError(
            f"The formula {self.text!r} has an unexpected {token!r}. Join terms with +, as in 'y ~ a + b', "
            "and put a column name that holds spaces or signs between backquotes: `body mass`."
        )

    def expression(self, floor: int) -> Node:
        left = self.operand()
        while BINDING.get(operator := self.peek(), 0) > floor:
            self.tokens.pop()
            right = self.expression(BINDING[operator] - (operator == "^"))
            left = Call(operator, (left, right))
            if operator in COMPARING and self.peek() in COMPARING:
                raise FormulaError(
                    f"The formula {self.text!r} chains two comparisons. Join them with &: I(0 < x & x < 3)."
                )
        return left

    def operand(self) -> Node:
        kind, token = self.tokens.pop()
        if kind == "number":
            value = float(token.rstrip("L"))
            return Constant(value, token if token.endswith("L") else format_together([value], 15)[0])
        if kind == "text":
            return Constant(token[1:-1], f'"{token[1:-1]}"')
        if token in TRUTH:
            return Constant(TRUTH[token], token.upper())
        if kind == "name":
            return self.call(token) if self.peek() == "(" else Name(token.strip("`"))
        if token in PREFIX_BINDING:
            return Call(token, (self.expression(PREFIX_BINDING[token]),))
        if token != "(":
            raise self.surprise(token)
        inner = self.expression(0)
        self.expect(")")
        return Call("(", (inner,))

    def call(self, function: str) -> Call:
        self.expect("(")
        keys: list[str] = []
        args: list[Node] = []
        while self.peek() != ")":
            if args:
                self.expect(",")
            keys.append(self.peek() if self.peek(2) == "=" else "")
            if keys[-1]:
                del self.tokens[-2:]
            args.append(self.expression(0))
        self.expect(")")
        return Call(function, tuple(args), tuple(keys))


def deparse(node: Node) -> str:
    """The text that R uses in a coefficient's name: `I(x^2)`, `log(x + 1)`."""
    if isinstance(node, Name):
        return node.name if re.fullmatch(NAME, node.name) and node.name[0] != "_" else f"`{node.name}`"
    if isinstance(node, Constant):
        return node.text
    args = [deparse(arg) for arg in node.args]
    if node.function == "(":
        return f"({args[0]})"
    if node.function in PREFIX_BINDING and len(args) == 1:
        return node.function + args[0]
    if node.function in BINDING:
        return (node.function if node.function in UNSPACED else f" {node.function} ").join(args)
    named = (f"{key} = {arg}" if key else arg for key, arg in zip(node.keys, args, strict=True))
    return f"{node.function}({', '.join(named)})"


def names_in(node: Node) -> list[str]:
    """The names that an expression reads."""
    if isinstance(node, Call):
        return [name for arg in node.args for name in names_in(arg)]
    return [node.name] if isinstance(node, Name) else []
