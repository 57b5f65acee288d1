"""The plain data of `helpers.checks.answers`, to and from JSON."""

import pickle
from base64 import b64decode, b64encode
from typing import Any

import numpy as np
import pandas as pd

from helpers.checks.answers import Failure
from helpers.checks.graph.comparison import Opaque
from helpers.checks.graph.drawing import Drawing

MOST_VALUES = 10**6
COLLECTIONS = {"list": list, "tuple": tuple, "set": set}


def pack(arguments: Any) -> str:
    """Exactly as a function gets them in a notebook. A pickle may only ever go towards the student."""
    return b64encode(pickle.dumps(arguments)).decode()


def unpack(packed: str) -> Any:
    return pickle.loads(b64decode(packed))


def encode(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, bool | float | str):
        return value
    if isinstance(value, int):
        return value if value.bit_length() < 1000 else float("inf")
    if value is ...:
        return ["ellipsis"]
    if isinstance(value, Drawing):
        layers = [[points.ravel().tolist(), is_joined] for points, is_joined in value.layers]
        return ["drawing", value.kind, layers, value.labels, value.names]
    if isinstance(value, Opaque):
        return ["opaque", value.kind, value.callable]
    if isinstance(value, Failure):
        return ["failure", value.error]
    if getattr(value, "size", 0) > MOST_VALUES:
        return ["opaque", f"very large {type(value).__name__}", False]
    if isinstance(value, np.ndarray):
        return ["array", _column(value.ravel()), value.shape]
    if isinstance(value, pd.Series):
        return ["series", _column(value), _column(value.index), encode(value.name)]
    if isinstance(value, pd.DataFrame):
        if set(value.dtypes) == {np.dtype(float)}:  # as one block, which is much the quicker
            return ["block", encode(value.to_numpy()), _column(value.index), _column(value.columns)]
        return ["frame", [_column(c) for _, c in value.items()], _column(value.index), _column(value.columns)]
    if isinstance(value, dict):
        return ["dict", [[encode(key), encode(item)] for key, item in value.items()]]
    for name, kind in COLLECTIONS.items():
        if isinstance(value, kind):
            return [name, [encode(item) for item in value]]  # type: ignore[attr-defined]
    return None if value is pd.NA or value is pd.NaT else str(value)


def decode(data: Any) -> Any:
    match data:
        case ["ellipsis"]:
            return ...
        case ["opaque", kind, is_callable]:
            return Opaque(str(kind), bool(is_callable))
        case ["drawing", kind, layers, [across, up], names]:
            drawn = tuple((np.array(points, float).reshape(-1, 2), bool(flag)) for points, flag in layers)
            return Drawing(str(kind), False, drawn, (str(across), str(up)), int(names))
        case ["failure", error]:
            return Failure(str(error)[:300])
        case ["array", values, shape]:
            return np.asarray(_values(values)).reshape(shape)
        case ["series", values, index, name]:
            return pd.Series(_values(values), _values(index), name=decode(name))
        case ["frame", columns, index, names]:
            frame = pd.DataFrame(dict(enumerate(map(_values, columns))), _values(index))
            return frame.set_axis(_values(names), axis=1)
        case ["block", values, index, names]:
            return pd.DataFrame(decode(values), _values(index), _values(names))
        case ["dict", pairs]:
            return {decode(key): decode(item) for key, item in pairs}
        case [name, items]:
            return COLLECTIONS[name](map(decode, items))
    return data


def _column(values: Any) -> list[Any]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        column = pd.Categorical(values)
        return ["category", column.codes.tolist(), _column(column.categories), column.ordered]
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiubM":
        return [values.dtype.str, b64encode(np.asarray(values).tobytes()).decode()]
    return ["object", [encode(item) for item in values]]


def _values(data: list[Any]) -> Any:
    match data:
        case ["category", codes, categories, ordered]:
            return pd.Categorical.from_codes(codes, _values(categories), ordered)
        case ["object", items]:
            return np.fromiter(map(decode, items), object)
    if np.dtype(data[0]).kind not in "fiubM":
        raise ValueError(f"{data[0]} is not a type of column")
    return np.frombuffer(b64decode(data[1]), data[0]).copy()
