import pytest

from helpers.checks.answers import Namespace

MAE = "helpers.validation.metrics:mae"
START = """
import functools, types
import numpy as np
from helpers import mae
def make():
    return eval("lambda a: mae(a, 0)")
class Box:
    def __init__(self, way): self.way = way
def closed(way):
    return lambda a: way(a)
"""


def notebook(code):
    variables = {"__name__": "__main__"}
    exec(START + code, variables)
    return Namespace(variables)


@pytest.mark.parametrize(
    ("kept", "used"),
    [
        ("[make()]", "kept[0](a)"),
        ("{0: make()}", "kept[0](a)"),
        ("{0: [(make(),)]}", "kept[0][0][0](a)"),
        ("[make(), make()]", "kept[0](a)"),
        ("[make(), make()]", "kept[1](a)"),
        ("Box(make())", "kept.way(a)"),
        ("types.SimpleNamespace(way=make())", "kept.way(a)"),
        ("closed(make())", "kept(a)"),
        ("functools.partial(closed(make()))", "kept(a)"),
        ("functools.cache(make())", "kept(tuple(a))"),
        ("np.vectorize(make(), signature='(n)->()')", "kept(a)"),
        ("[make()]; kept.append(kept)", "kept[1][0](a)"),
    ],
)
def test_a_function_is_watched_wherever_it_is_kept(kept, used):
    outcome = notebook(f"kept = {kept}\ndef f(a): return {used}").call("f", [[1, 2]])
    assert outcome.value == 1.5
    assert MAE in outcome.called


def test_one_call_is_not_held_against_the_next():
    answers = notebook("def f(a): return mae(a, 0) if a[0] else 0")
    assert [MAE in answers.call("f", [a]).called for a in ([1], [0], [1])] == [True, False, True]
