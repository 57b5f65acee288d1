"""Code that an answer needs, and that stands below it. In the student's kernel it had already been run."""

import ast
import builtins
from dataclasses import dataclass, field

from helpers.cellcode import defined_names, imported_names, parsed, statement_texts, uses_checks
from helpers.checks.code.statements import Statement, needed_by

DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
ALWAYS_THERE = frozenset(dir(builtins)) | {"display", "get_ipython", "In", "Out", "_"}


@dataclass
class Prerequisites:
    """Follows a notebook from the top."""

    answers: set[str]  # are never taken from a cell below, unless they are functions
    defined: set[str] = field(default_factory=lambda: set(ALWAYS_THERE))

    def passes(self, source: str) -> None:
        self.defined |= defined_names(parsed(source))

    def of(self, source: str, below: list[str]) -> list[str]:
        """The statements from the cells `below` that must be run before `source`."""
        found: list[str] = []
        for name in sorted(needed_by(source) - self.defined - _functions(parsed(source))):
            cell = next((cell for cell in below if name in defined_names(parsed(cell))), "")
            if name not in self.defined and (code := self._giving(name, cell)):
                self.passes(code)
                found += [*self.of(code, below), code]
        return found

    def _giving(self, name: str, cell: str) -> str:
        """The statements of a cell that lead to its value of `name`."""
        texts, needed = [], {name}
        for node, text in reversed(statement_texts(cell)):
            statement = Statement(node)
            if needed & (given := statement.writes | imported_names(node)):
                if uses_checks(text) or (given & self.answers and not isinstance(node, DEFINITIONS)):
                    return ""
                needed = (needed - statement.replaces) | (statement.reads - self.defined)
                texts.append(text)
        return "\n".join(reversed(texts))


def _functions(tree: ast.Module) -> set[str]:
    """A function may call itself, or one that is defined after it in the same cell."""
    return {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
