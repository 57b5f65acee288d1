"""Fetch a student's answers from their notebook, as plain data."""

import gc
import sys
from collections.abc import Callable, KeysView, Mapping, ValuesView
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from types import FrameType
from typing import Any, Protocol

import numpy as np
import pandas as pd

from helpers.ols import Fit


@dataclass(frozen=True)
class Opaque:
    """Something that is not data."""

    kind: str
    callable: bool = False


@dataclass(frozen=True)
class Outcome:
    """What came of calling a student's function."""

    value: Any = None
    error: str = ""
    called: tuple[str, ...] = ()  # "module:function" for each library function that it called


class Answers(Protocol):
    def get(self, name: str) -> Any:
        """The variable as plain data. Raises KeyError if there is none."""

    def call(self, name: str, args: list[Any]) -> Outcome: ...


@dataclass(frozen=True)
class Namespace:
    """Answers in this process."""

    variables: Mapping[str, Any]

    def get(self, name: str) -> Any:
        return plain(self.variables[name])

    def call(self, name: str, args: list[Any]) -> Outcome:
        function, args = self.variables[name], deepcopy(args)
        called: set[str] = set()

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and frame.f_back and _package(frame.f_back) in ("__main__", ""):
                called.add(f"{frame.f_globals.get('__name__')}:{frame.f_code.co_name}")

        called.add(f"{getattr(function, '__module__', '')}:{getattr(function, '__name__', '')}")
        before = sys.getprofile()
        gc.disable()  # a library's finaliser, run by chance, would look like the function's own call
        sys.setprofile(watch)
        try:
            value = function(*args)
        except (Exception, SystemExit) as error:
            return Outcome(error=f"{type(error).__name__}: {error}"[:500])
        finally:
            sys.setprofile(before)
            gc.enable()
        return Outcome(plain(value), called=tuple(sorted(called)))


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def plain(value: Any, depth: int = 4) -> Any:
    """Numbers, text, arrays, tables and lists of them. A fitted model becomes its coefficients."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    if (
        value is None
        or value is ...
        or isinstance(value, bool | int | float | str | pd.Series | pd.DataFrame)
    ):
        return value
    if isinstance(value, Decimal | Fraction):
        return float(value)
    if isinstance(value, np.ndarray | pd.Index | pd.api.extensions.ExtensionArray):
        return np.asarray(value)
    if (coefficients := _coefficients(value)) is not None:
        return coefficients
    if depth and isinstance(value, dict):
        return {plain(key, 0): plain(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list | tuple | set | frozenset | range | KeysView | ValuesView):
        kind: Callable[..., Any] = next((k for k in (tuple, set) if isinstance(value, k)), list)
        return kind(plain(item, depth - 1) for item in value)
    return Opaque(type(value).__name__, callable(value))


def _coefficients(model: Any) -> Any:
    if isinstance(model, Fit):
        return model.coef
    library = type(model).__module__.partition(".")[0]
    if library == "statsmodels" and hasattr(model, "params"):
        return model.params
    if library == "sklearn" and hasattr(model, "coef_"):
        values = np.append(model.intercept_, model.coef_)
        names = getattr(model, "feature_names_in_", None)
        labelled = pd.Series(values, None if names is None else ["(Intercept)", *names])
        return labelled if getattr(model, "fit_intercept", True) else labelled.iloc[1:]
    if library == "scipy" and hasattr(model, "slope"):
        return np.array([model.intercept, model.slope])
    return None
