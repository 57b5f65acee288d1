"""Which functions a student's own code calls. Libraries are not watched, and so run at their full speed."""

import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any

TOOL = 4  # one of the numbers that Python gives no debugger or profiler


@contextmanager
def calls_from(function: Any, variables: Iterable[Any]) -> Iterator[set[str]]:
    """The "module:name" of `function`, and of all that it and the notebook's other functions call."""
    called, monitoring = {_name(function)}, sys.monitoring

    def note(_: CodeType, __: int, callee: Any, first_argument: Any) -> None:
        called.add(_name(callee))
        if callee is map:
            called.add(_name(first_argument))

    monitoring.use_tool_id(TOOL, "heldout")
    try:
        monitoring.register_callback(TOOL, monitoring.events.CALL, note)
        for code in {code for value in (function, *variables) for code in _own_code(value)}:
            monitoring.set_local_events(TOOL, code, monitoring.events.CALL)
        yield called
    finally:
        monitoring.register_callback(TOOL, monitoring.events.CALL, None)
        monitoring.free_tool_id(TOOL)


def _name(function: Any) -> str:
    while isinstance(function, partial):
        function = function.func
    return f"{getattr(function, '__module__', '')}:{getattr(function, '__name__', '')}"


def _own_code(value: Any) -> Iterator[CodeType]:
    parts: Iterable[Any] = ()
    if isinstance(value, CodeType):
        yield value
        parts = value.co_consts
    elif isinstance(value, FunctionType) and value.__globals__.get("__name__", "__main__") == "__main__":
        parts = [value.__code__, *_wrapped(value)]
    elif isinstance(value, type):
        members = vars(value).values() if value.__module__ == "__main__" else ()
        parts = [each for each in members if not isinstance(each, type)]
    elif isinstance(value, partial | MethodType):
        parts = [value.func if isinstance(value, partial) else value.__func__]
    elif isinstance(value, dict | list | tuple | set):
        items = value.values() if isinstance(value, dict) else value
        parts = [each for each in items if isinstance(each, FunctionType)]
    elif callable(value):
        parts = _wrapped(value)
    for part in parts:
        yield from _own_code(part)


def _wrapped(function: Any) -> list[Any]:
    """What a decorator, or np.vectorize, has hidden."""
    inner = inspect.getattr_static(function, "__wrapped__", None)
    return [inner] if isinstance(inner, FunctionType) else []
