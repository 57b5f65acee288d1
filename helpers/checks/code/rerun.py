"""Run a few of the student's statements again, in a way that leaves no trace.

They run on copies of the variables, with nothing in reach but arithmetic and the numerical libraries.
Code that needs more is not run. This guards against accidents, and is no defence against an attack.
"""

import ast
import builtins
import gc
import re
import sys
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from io import StringIO
from timeit import repeat
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

FILENAME = "<rerun>"
MOST_VALUES = 200_000
FAST_SECONDS, SLOWEST = 1e-4, 4  # for the sum in `allowed`, and how many times that is allowed for
LIBRARY = re.compile(
    r"(numpy|pandas|scipy|statsmodels|sklearn|math|statistics|helpers)\b(?!\.(plots|checks))"
)
# Anything that writes a file, draws, or changes a library's settings.
EFFECTS = re.compile(
    r"_|to_(?!numpy|list|frame|dict|series|numeric)|save|dump|tofile|memmap|open|set_?(option|err|print|config)"
    r"|(io|lib|os|sys|options|style|hist|show|about|graphics|Excel\w+|HDFStore)$|\w*plot"
)
REFUSED = (ast.While, ast.Try, ast.With, ast.Global, ast.ClassDef, ast.Await, ast.AsyncFunctionDef)
LOOPS = (ast.For, ast.comprehension, ast.FunctionDef)
PURE = """abs all any bool dict divmod enumerate filter float format frozenset int isinstance iter len list
map max min next pow range reversed round set slice sorted str sum tuple zip ValueError"""


class Unsafe(Exception):
    """The code might change something."""


class OutOfTime(BaseException):
    """Not an Exception, so that no library takes it for a failure of its own and carries on."""


def _import(name: str, *args: Any, **kwargs: Any) -> ModuleType:
    if name not in sys.modules or not LIBRARY.match(name):
        raise Unsafe(name)
    return builtins.__import__(name, *args, **kwargs)


BUILTINS = {name: getattr(builtins, name) for name in PURE.split()} | {
    "__import__": _import,
    "print": lambda *args, **kwargs: None,
    "display": lambda *args, **kwargs: None,
}


def require_safe(node: ast.AST) -> None:
    for part in ast.walk(node):
        match part:
            case ast.Attribute(attr=name, ctx=ast.Load()) | ast.alias(name=name) if EFFECTS.match(name):
                raise Unsafe(name)
            case ast.Attribute(ctx=ast.Store() | ast.Del()) if part.attr not in ("index", "columns", "name"):
                raise Unsafe(part.attr)
        if isinstance(part, REFUSED):
            raise Unsafe(type(part).__name__)


def has_loop(node: ast.AST) -> bool:
    return any(isinstance(part, LOOPS) for part in ast.walk(node))


def compiled(node: ast.stmt) -> CodeType:
    with warnings.catch_warnings(action="ignore"):  # an edit may be nonsense, and the compiler would say so
        return compile(ast.fix_missing_locations(ast.Module([node], [])), FILENAME, "exec")


def copy_of(value: Any) -> Any:
    """A value that can be handed to the code without putting the original at risk."""
    if value is None or value is ... or isinstance(value, int | float | str | range | np.generic):
        return value
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Index):
        if value.size > MOST_VALUES:
            raise Unsafe("too large to copy")
        return value.copy()
    if type(value) in (list, tuple, set, dict) and len(value) <= MOST_VALUES // 100:
        if isinstance(value, dict):
            return {key: copy_of(item) for key, item in value.items()}
        return type(value)(map(copy_of, value))
    is_module = isinstance(value, ModuleType)
    home = value.__name__ if is_module else getattr(value, "__module__", None) or type(value).__module__
    if LIBRARY.match(home) and not EFFECTS.match(str(getattr(value, "__name__", "")).rpartition(".")[2]):
        # Our own results are frozen. `deepcopy` gives a function back as it is.
        return value if is_module or home.startswith("helpers") else deepcopy(value)
    raise Unsafe(type(value).__name__)


class Scope(dict[str, Any]):
    """The code's globals. Each of the notebook's variables is copied when it is first read."""

    def __init__(self, variables: Mapping[str, Any], **given: Any) -> None:
        super().__init__(given, __builtins__=BUILTINS, __name__="__rerun__")
        self.variables = variables

    def __missing__(self, name: str) -> Any:
        self[name] = copy_of(self.variables[name])
        return self[name]

    def run(self, program: Iterable[CodeType]) -> Scope:
        for statement in program:
            exec(statement, self)
        return self


@contextmanager
def quietly() -> Iterator[None]:
    """Nothing is printed, and NumPy's random numbers go on afterwards from where they were."""
    state = np.random.get_state()
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            redirect_stdout(StringIO()),
            redirect_stderr(StringIO()),
        ):
            yield
    finally:
        np.random.set_state(state)


@contextmanager
def until(deadline: float) -> Iterator[None]:
    """Raise OutOfTime once this thread's clock passes `deadline`. Watching halves the code's speed."""

    def watch(frame: FrameType, *_: Any) -> Any:
        # The wall clock is much the quicker to read, and cannot run behind the thread's.
        if time.perf_counter() > soonest and time.thread_time() > deadline:
            raise OutOfTime
        return watch if frame.f_code.co_filename == FILENAME else None

    soonest = time.perf_counter() + deadline - time.thread_time()
    before = sys.gettrace()
    gc.disable()  # a finaliser would swallow OutOfTime, which is raised only once
    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)
        gc.enable()


def allowed(seconds: float) -> float:
    """What a fast computer does in `seconds` takes longer on a slow one, whose user is to be told as much."""
    # It is measured each time, since a shared or a hot computer changes its speed.
    taken = min(repeat(lambda: sum(i * i for i in range(3000)), number=1, repeat=3))
    return seconds * min(max(taken / FAST_SECONDS, 1), SLOWEST)
