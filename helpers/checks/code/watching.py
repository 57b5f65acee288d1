"""Which functions a student's own code calls. Libraries are not watched, and so run at their full speed."""

import gc
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from types import CellType, CodeType, FunctionType, SimpleNamespace
from typing import Any

TOOL = 4  # one of the numbers that Python gives no debugger or profiler
HOLDERS = (dict, list, tuple, set, frozenset, deque, SimpleNamespace, CellType, classmethod, property)


@contextmanager
def calls_from(function: Any, variables: Iterable[Any]) -> Iterator[set[str]]:
    """The "module:name" of `function`, and of all that it and the notebook's other functions call."""
    called, monitoring = {_name(function)}, sys.monitoring

    def note(_: CodeType, __: int, callee: Any, first_argument: Any) -> None:
        called.add(_name(callee))
        if callee is map:
            called.add(_name(first_argument))

    # The number is never given back: that would make Python prepare every library's code afresh.
    if monitoring.get_tool(TOOL) != "heldout":
        monitoring.use_tool_id(TOOL, "heldout")
    watched = list(_own_code([function, *variables]))
    try:
        monitoring.register_callback(TOOL, monitoring.events.CALL, note)
        for code in watched:
            monitoring.set_local_events(TOOL, code, monitoring.events.CALL)
        yield called
    finally:
        monitoring.register_callback(TOOL, monitoring.events.CALL, None)
        for code in watched:
            monitoring.set_local_events(TOOL, code, 0)


def _name(function: Any) -> str:
    while isinstance(function, partial):
        function = function.func
    return f"{getattr(function, '__module__', '')}:{getattr(function, '__name__', '')}"


def _own_code(pending: list[Any]) -> Iterator[CodeType]:
    seen = {}
    while pending:
        if id(value := pending.pop()) not in seen:
            seen[id(value)] = value
            pending += _parts(value)
            if isinstance(value, CodeType):
                yield value


def _parts(value: Any) -> Iterable[Any]:
    """What a value holds that could lead to the student's code."""
    if isinstance(value, CodeType):
        return value.co_consts
    if isinstance(value, FunctionType):
        is_own = value.__globals__.get("__name__", "__main__") == "__main__"
        # A library's function may be a decorator's wrapper round one of the student's.
        held = [value.__closure__, value.__dict__]
        return [*held, value.__code__, value.__defaults__, value.__kwdefaults__] if is_own else held
    if isinstance(value, type):
        return vars(value).values() if value.__module__ == "__main__" else ()
    if isinstance(value, HOLDERS) or callable(value) or type(value).__module__ == "__main__":
        return filter(gc.is_tracked, gc.get_referents(value))
    return ()
