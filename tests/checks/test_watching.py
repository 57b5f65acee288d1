import pytest

from helpers.checks.answers import Namespace


@pytest.mark.parametrize("ways", ["[lambda a: mae(a, 0)]", "{0: lambda a: mae(a, 0)}"])
def test_a_function_that_is_kept_in_a_collection_is_watched(ways):
    variables = {"__name__": "__main__"}
    exec(f"from helpers import mae\nways = {ways}\ndef f(a): return ways[0](a)", variables)
    assert "helpers.validation.metrics:mae" in Namespace(variables).call("f", [[1, 2]]).called
