"""What a statement reads and writes, and what the code behind an answer does."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from helpers.cellcode import imported_names, names_bound_by, parsed


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt

    @cached_property
    def text(self) -> str:
        return ast.unparse(self.node)

    @cached_property
    def writes(self) -> set[str]:
        """The variables that it binds, or may change in place."""
        names = names_bound_by(self.node)
        if isinstance(self.node, ast.FunctionDef):
            return names
        for node in ast.walk(self.node):
            match node:
                case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                    names |= _owner(node)
                case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method)) as call):
                    if method in CHANGE_IN_PLACE or any(k.arg == "inplace" for k in call.keywords):
                        names |= _owner(call.func)
        return names

    @cached_property
    def replaces(self) -> set[str]:
        """The variables whose earlier values it is sure to discard."""
        is_plain = isinstance(self.node, ast.Assign | ast.AnnAssign | ast.FunctionDef | ast.For)
        if isinstance(self.node, ast.For):
            return names_bound_by(self.node.target)
        return names_bound_by(self.node) if is_plain else set()

    @cached_property
    def reads(self) -> set[str]:
        return _free_names(self.node)


CHANGE_IN_PLACE = {"append", "extend", "insert", "remove", "pop", "sort", "reverse", "update", "add", "fit"}
SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def _owner(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def local_names(scope: ast.AST) -> list[str]:
    """A function's arguments and its own variables."""
    names = []
    for node in ast.walk(scope):
        match node:
            case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()):
                names.append(name)
            case ast.alias():
                names.append(node.asname or node.name.partition(".")[0])
    return list(dict.fromkeys(names))


def _free_names(node: ast.AST) -> set[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Load()):
            return {name}
        case ast.AugAssign():
            return _owner(node.target) | _free_names(node.target) | _free_names(node.value)
        case ast.For():
            inside = needs(map(Statement, node.body + node.orelse)) - names_bound_by(node.target)
            return _free_names(node.iter) | inside
    names: set[str] = set().union(*map(_free_names, ast.iter_child_nodes(node)))
    return names - set(local_names(node)) if isinstance(node, SCOPES) else names


def needs(statements: Iterable[Statement]) -> set[str]:
    """The names that must have a value before the statements are run."""
    needed: set[str] = set()
    for statement in reversed(list(statements)):
        needed = (needed - statement.replaces) | statement.reads
    return needed


@lru_cache(maxsize=512)  # a class has many cells in common
def needed_by(source: str) -> frozenset[str]:
    """The names that a cell needs, and does not import."""
    return frozenset(needs(map(Statement, parsed(source).body)) - imported_names(parsed(source)))


@dataclass(frozen=True)
class Attempt:
    """The statements behind an answer, back as far as the given data and the earlier answers."""

    code: str = ""  # empty if it is not known

    @cached_property
    def statements(self) -> list[Statement]:
        return [Statement(node) for node in parsed(self.code).body]

    @cached_property
    def inputs(self) -> set[str]:
        return needs(self.statements)

    def uses(self, name: str) -> bool:
        return any(name in statement.reads for statement in self.statements)

    @property
    def is_typed(self) -> bool:
        """Whether it is written out in numbers or names, and not computed from anything in the notebook."""
        return bool(self.code) and not self.inputs - {"np", "pd", "math", *dir(builtins)}

    @cached_property
    def has_rounded_numbers(self) -> bool:
        """Whether it rounds, or has numbers that look copied from a printout."""
        return self.shows(r"\d\.\d{3}|\bround\b")

    @cached_property
    def steps(self) -> str:
        """Its names and operations in the order that they happen: `abs(e).mean()` is "e abs mean"."""
        return " ".join(word for statement in self.statements for word in _words(statement.node))

    def shows(self, clue: str) -> bool:
        return bool(self.code and clue and re.search(clue, self.steps))


def _words(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
            yield from (*_words(node.left), "square")
        case ast.BinOp():
            yield from (*_words(node.left), *_words(node.right), type(node.op).__name__.lower())
        case ast.Compare():
            yield from (*_words(node.left), *_words(node.comparators[0]), type(node.ops[0]).__name__.lower())
        case ast.Call():
            *receiver, function = [*_words(node.func)] or [""]
            arguments = [word for each in (*node.args, *node.keywords) for word in _words(each)]
            yield from (*receiver, *arguments, function)
        case ast.Attribute():
            yield from (*_words(node.value), node.attr)
        case ast.Name(ctx=ast.Load()):
            yield node.id
        case ast.Constant():
            yield str(node.value)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _words(child)
