"""Work out a formula's variables on the rows of a data frame."""

import math
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError, FormulaError, suggest
from helpers.formula.columns import Array, Factor, read_column
from helpers.formula.functions import FUNCTIONS, Block, Value
from helpers.formula.learners import LEARNERS, Transform
from helpers.formula.syntax import Call, Constant, Name, Node, deparse

CONSTANTS = {"pi": math.pi, "Inf": math.inf, "T": True, "F": False}
Variable = Array | Factor | Block


def require_frame(data: Any, what: str = "data") -> pd.DataFrame:
    """`data` as a DataFrame. A dict of columns, or of single values, will do."""
    if isinstance(data, dict):
        return pd.DataFrame(data if any(np.ndim(value) for value in data.values()) else [data])
    if not isinstance(data, pd.DataFrame):
        raise DataError(
            f"The {what} must be a pandas DataFrame with the formula's columns, not {type(data).__name__}. "
            "For one row, write pd.DataFrame({'x': [1.5]})."
        )
    return data


def column_of(data: pd.DataFrame, name: str) -> pd.Series:
    key = name if name in data.columns else next((c for c in data.columns if str(c) == name), None)
    if key is None:
        raise FormulaError(f"The data has no column {name!r}. {suggest(name, data.columns)}")
    column = data[key]
    if column.ndim > 1:
        raise DataError(f"The data has {column.shape[1]} columns called {name!r}. Rename or drop the others.")
    return column


def one_per_row(data: pd.DataFrame, key: Any, rows: Array | None = None) -> pd.Series:
    """A column given by its name or by its values, for those `rows`, with none missing."""
    values = column_of(data, key) if isinstance(key, str) else pd.Series(key)
    if len(values) != len(data):
        raise DataError(f"Got {len(values)} labels for {len(data)} rows. Each row needs one.")
    if isinstance(key, pd.Series) and not key.index.equals(data.index):
        raise DataError("The labels' index does not match the data's. Take them from the same rows.")
    values = values if rows is None else values.iloc[rows]
    if gaps := np.count_nonzero(pd.isna(values.array)):
        raise DataError(
            f"{gaps} rows have no {values.name or 'group, time or fold'}. Fill it in or drop them."
        )
    return values


def evaluate(node: Node, data: pd.DataFrame, learned: dict[Node, Transform]) -> Variable:
    """One variable. What `poly`, `scale` and the like learn at first sight is kept in `learned`."""
    if isinstance(node, Name) and node.name not in CONSTANTS:
        return read_column(column_of(data, node.name))
    with np.errstate(all="ignore"):
        value = _value(node, data, learned)
    if np.shape(missing_rows(value) if isinstance(value, Factor | Block) else value) != (len(data),):
        raise FormulaError(f"{deparse(node)} does not give one value for each row. Does it use a column?")
    return value


def missing_rows(variable: Variable) -> Array:
    if isinstance(variable, Factor):
        return variable.codes < 0
    return np.isnan(variable.matrix.sum(axis=1) if isinstance(variable, Block) else variable)


def _value(node: Node, data: pd.DataFrame, learned: dict[Node, Transform]) -> Value:
    if isinstance(node, Constant):
        return node.value
    if isinstance(node, Name):
        if node.name in CONSTANTS and node.name not in data.columns:
            return CONSTANTS[node.name]
        return read_column(column_of(data, node.name))
    _require_known(node)
    values = [_value(arg, data, learned) for arg in node.args]
    keys = node.keys or ("",) * len(values)
    args = [value for key, value in zip(keys, values, strict=True) if not key or key == "x"]
    named = {k.replace(".", "_"): value for k, value in zip(keys, values, strict=True) if k and k != "x"}
    try:
        if node.function in FUNCTIONS:
            return FUNCTIONS[node.function](*args, **named)
        if node not in learned:
            learned[node] = LEARNERS[node.function](*args, **named)
        return learned[node](*args)
    except ValueError as error:
        raise DataError(f"Cannot work out {deparse(node)}: {str(error).rstrip('.')}.") from None
    except (TypeError, IndexError) as error:
        raise FormulaError(f"{deparse(node)} has arguments that {node.function} does not take.") from error


def _require_known(call: Call) -> None:
    if call.function == "||":
        raise FormulaError(f"{deparse(call)} does not work row by row. Write a single |.")
    if call.function not in FUNCTIONS and call.function not in LEARNERS:
        known = [name for name in (*FUNCTIONS, *LEARNERS) if name[0].isalpha()]
        meant = "factor" if call.function == "C" else call.function.removeprefix("np.")
        raise FormulaError(f"A formula has no function {call.function!r}. {suggest(meant, known)}")
