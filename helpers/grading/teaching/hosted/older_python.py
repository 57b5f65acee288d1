"""A module as Python 3.12 can run it, since hosted kernels are a release or two behind."""

import ast

ON_FIRST_USE = """
def __getattr__(name):
    if name not in globals():
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        exec(_LAZY[name], globals())
    return globals()[name]
"""


def backported(source: str) -> str:
    """With annotations and lazy imports put off by older means. Unparsing gives the older syntax."""
    tree = ast.parse(source)
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom) and node.is_lazy]
    lazy = {alias.asname or alias.name: _eager(node, alias) for node in imports for alias in node.names}
    prelude = "from __future__ import annotations\n" + f"_LAZY = {lazy!r}\n{ON_FIRST_USE}" * bool(lazy)
    body = [_Deferring(set(lazy)).visit(node) for node in tree.body if node not in imports]
    start = int(ast.get_docstring(tree) is not None)
    return ast.unparse(ast.Module([*body[:start], *ast.parse(prelude).body, *body[start:]], [])) + "\n"


def _eager(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    if isinstance(node, ast.Import):
        return ast.unparse(ast.Import([alias]))
    return ast.unparse(ast.ImportFrom(node.module, [alias], node.level))


class _Deferring(ast.NodeTransformer):
    def __init__(self, names: set[str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.names or not isinstance(node.ctx, ast.Load):
            return node
        return ast.Call(ast.Name("__getattr__"), [ast.Constant(node.id)])
