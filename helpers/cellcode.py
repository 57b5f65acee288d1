"""What a cell's source says, without running it."""

import ast
import hashlib
import re
import warnings
from functools import lru_cache

CHECKS = {"check", "check.choice", "check.figure", "check.function", "check.predictor", "check.sealed"}


@lru_cache(maxsize=512)
def digest(source: str) -> str:
    """A short fingerprint that ignores spacing."""
    return hashlib.sha256("".join(source.split()).encode(errors="replace")).hexdigest()[:12]


@lru_cache(maxsize=512)
def parsed(source: str) -> ast.Module:
    """The tree of a cell, without IPython's % and ! lines. It is empty if the rest is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(re.sub(r"(?m)^([ \t]*)[%!]+[a-zA-Z].*", r"\1pass", source))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return ast.Module([], [])


@lru_cache(maxsize=512)
def calls(source: str) -> tuple[tuple[str, ast.Call], ...]:
    """Calls of `f(...)` and `x.f(...)`, with that text."""
    found = []
    for node in ast.walk(parsed(source)):
        match node:
            case ast.Call(func=ast.Name(id=name)):
                found.append((name, node))
            case ast.Call(func=ast.Attribute(value=ast.Name(id=owner), attr=name)):
                found.append((f"{owner}.{name}", node))
    return tuple(found)


def checked_names(source: str) -> list[str]:
    """The answers that a cell's checks ask for."""
    names = []
    for function, call in sorted(calls(source), key=lambda found: (found[1].lineno, found[1].col_offset)):
        if function in CHECKS:
            names += call.args if function == "check.sealed" else call.args[:1]
    return list(dict.fromkeys(str(name.value) for name in names if isinstance(name, ast.Constant)))


def is_placeholder(node: ast.AST) -> bool:
    """`...`, `name = ...`, or a function with nothing more in it."""
    match node:
        case ast.Assign(value=ast.Constant(value=value)):
            return value is ...
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return True
        case ast.FunctionDef(body=body):
            return all(map(is_placeholder, body))
    return False


def bound_names(source: str, placeholders: bool = False) -> set[str]:
    """The notebook variables that a cell gives a value to."""
    return names_bound_by(parsed(source), placeholders)


def names_bound_by(tree: ast.AST, placeholders: bool = False) -> set[str]:
    return set(_names_bound_by(tree, placeholders))


@lru_cache(maxsize=2048)  # most of a class's cells are the same, and so have the same tree
def _names_bound_by(tree: ast.AST, placeholders: bool) -> set[str]:
    names: set[str] = set()
    pending = [tree]
    while pending:
        node = pending.pop()
        if is_placeholder(node) and not placeholders:
            continue
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension):
            pending += ast.iter_child_nodes(node)
    return names


def imported_names(tree: ast.AST) -> set[str]:
    """The names that a cell's or a statement's imports give, and not those inside a function."""
    if isinstance(tree, ast.alias):
        return {tree.asname or tree.name.partition(".")[0]}
    parts = () if isinstance(tree, ast.FunctionDef | ast.ClassDef | ast.expr) else ast.iter_child_nodes(tree)
    return set().union(*map(imported_names, parts))


def defined_names(tree: ast.AST) -> set[str]:
    return names_bound_by(tree) | imported_names(tree)


def statement_texts(source: str) -> list[tuple[ast.stmt, str]]:
    """Each statement of a cell, as it was typed."""
    lines, found = source.split("\n"), []
    for node in parsed(source).body:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        is_whole_lines = isinstance(node, ast.Pass) or first < node.lineno  # a magic, or a decorated function
        text = "\n".join(lines[first - 1 : node.end_lineno])
        found.append((node, text if is_whole_lines else ast.get_source_segment(source, node) or ""))
    return found


def added_code(edited: str, original: str) -> str:
    """The statements that an edit added, apart from any that start or run the checks."""
    before = {ast.dump(node) for node in parsed(original).body if not isinstance(node, ast.Pass)}
    return "\n".join(
        text
        for node, text in statement_texts(edited)
        if ast.dump(node) not in before and (isinstance(node, ast.FunctionDef) or not uses_checks(text))
    )


def uses_checks(source: str) -> bool:
    return any(name.partition(".")[0] in ("begin", "check") for name, _ in calls(source))


def marked_lines(source: str, region: str) -> set[int]:
    """The numbers, from 1, of the lines between nbgrader's BEGIN and END markers for `region`."""
    inside, lines = False, set()
    for number, line in enumerate(source.split("\n"), start=1):
        inside = inside and f"END {region}" not in line
        if inside:
            lines.add(number)
        inside = inside or f"BEGIN {region}" in line
    return lines
