"""From a formula and data to the response y and the design matrix X."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError, FormulaError, listed
from helpers.formula.columns import Array, Factor, refuse_dates_as_text, refuse_numbers_as_text
from helpers.formula.functions import Block, as_factor, numeric
from helpers.formula.learners import Transform, orthogonal_basis
from helpers.formula.syntax import Node
from helpers.formula.terms import Formula, read_formula
from helpers.formula.variables import Variable, column_of, evaluate, missing_rows, require_frame

MOST_COLUMNS = 5000
MOST_CELLS = 10**9


@dataclass(frozen=True, eq=False)
class Design:
    """The recipe for X: the formula, and all that was learned from the training rows."""

    formula: Formula
    learned: dict[Node, Transform]
    levels: dict[str, Factor]  # each factor's training levels, without rows
    suffixes: dict[str, tuple[str, ...]]  # of each other variable's columns

    @cached_property
    def coding(self) -> list[dict[str, bool]]:
        """For each variable of each term, whether a factor leaves out its reference level.

        It does when the rest of the term is already in the model, since that holds the reference.
        """
        earlier: list[set[str]] = []
        has_constant = self.formula.intercept
        coding = []
        for term in self.formula.terms:
            drops = {}
            for name in term:
                rest = set(term) - {name}
                drops[name] = name in self.levels and (not rest or any(rest <= t for t in earlier))
                if name in self.levels and not has_constant:
                    drops[name], has_constant = False, True
            coding.append(drops)
            earlier.append(set(term))
        return coding

    @cached_property
    def columns(self) -> list[tuple[str, str]]:
        """The name of each column of X, and of the term it belongs to."""
        columns = [("(Intercept)", "(Intercept)")] if self.formula.intercept else []
        for term in self.coding:
            parts = [[name + s for s in self._suffixes(name, drop)] for name, drop in term.items()]
            if len(columns) + prod(map(len, parts)) > MOST_COLUMNS:
                raise FormulaError(
                    f"The term {':'.join(term)} takes the model past the limit of {MOST_COLUMNS:,} "
                    "coefficients. Is it a name or an id, with a level for nearly every row?"
                )
            names = parts[0]
            for part in parts[1:]:
                names = [f"{a}:{b}" for b in part for a in names]
            columns += [(name, ":".join(term)) for name in names]
        return columns

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.columns)

    def _suffixes(self, name: str, drop: bool) -> tuple[str, ...]:
        if name not in self.levels:
            return self.suffixes[name]
        factor = self.levels[name]
        if drop and factor.ordered:
            return tuple(f".{'LQC'[k - 1]}" if k < 4 else f"^{k}" for k in range(1, len(factor.levels)))
        return factor.levels[drop:]

    def matrix(self, variables: dict[str, Variable], n: int) -> Array:
        if n * len(self.columns) > MOST_CELLS:
            raise DataError(f"{n:,} rows by {len(self.columns):,} columns is past the limit of 10^9 cells.")
        X = np.empty((n, len(self.columns)), order="F")
        at = int(self.formula.intercept)
        X[:, :at] = 1
        for term in self.coding:
            block, *others = (_as_columns(variables[name], drop) for name, drop in term.items())
            for other in others:
                block = (other[:, :, None] * block[:, None, :]).reshape(n, other.shape[1] * block.shape[1])
            X[:, at : at + block.shape[1]] = block
            at += block.shape[1]
        return X

    def offset(self, variables: dict[str, Variable], n: int) -> Array:
        return sum((numeric(variables[name]) for name in self.formula.offsets), np.zeros(n))

    def for_new_rows(self, data: pd.DataFrame) -> tuple[Array, Array]:
        """X and the offset for other rows. A row with a missing value is kept, as NaN."""
        if len(data) == 0:
            return np.empty((0, len(self.columns))), np.empty(0)
        variables = {name: self.variable(name, data) for name in self.formula.predictors}
        return self.matrix(variables, len(data)), self.offset(variables, len(data))

    def variable(self, name: str, data: pd.DataFrame) -> Variable:
        """One variable on other rows, under the training levels."""
        value = evaluate(self.formula.variables[name], data, self.learned)
        if name not in self.levels:
            return _numbers(name, value, data.index, "was numeric in the training rows")
        trained = self.levels[name]
        factor = as_factor(value == 1 if trained.logical and _is_zero_one(value) else value)
        factor.require_among(trained.levels, name)
        return trained.on_rows(factor.recoded(trained.levels).codes)


@dataclass(frozen=True, eq=False)
class Problem:
    """What a method of fitting is given: the complete rows, as arrays."""

    design: Design
    X: Array
    y: Array
    offset: Array
    weights: Array | None
    labels: pd.Index
    data: pd.DataFrame  # as it was given
    complete: Array  # for each row of the data, whether it is used
    given_weights: str | Array | None  # a column's name, or one for each row of the data
    is_binary: bool  # the response says whether an event happened
    outcomes: tuple[str, ...]  # if it does so by two categories: the other one, and the event

    @property
    def index(self) -> pd.Index:
        """The rows' labels, for one result alone: naming it names no other."""
        return self.labels.view()

    @property
    def n_omitted(self) -> int:
        return len(self.complete) - len(self.y)

    def actual(self, data: pd.DataFrame | None = None) -> pd.Series:
        """y, for these rows or for `data`, transformed as in the formula."""
        name = self.design.formula.response
        if data is None:
            return pd.Series(self.y, self.index, name=name, copy=True)
        if self.outcomes:
            y = _events(
                name, evaluate(self.design.formula.variables[name], data, self.design.learned), self.outcomes
            )
        else:
            y = numeric(self.design.variable(name, data))
        return pd.Series(y, data.index.view(), name=name, copy=True)

    def weights_again(self) -> str | pd.Series | None:
        """The weights, as `set_up` can take them for other rows."""
        given = self.given_weights
        return pd.Series(given, self.data.index) if isinstance(given, np.ndarray) else given

    @cached_property
    def row_weights(self) -> Array:
        """The weights, or 1 for every row if there are none."""
        return np.ones(len(self.y)) if self.weights is None else self.weights


def set_up(
    text: str, data: Any, weights: Any = None, na_action: str = "omit", is_binary: bool = False
) -> Problem:
    if not isinstance(text, str):
        raise FormulaError("The formula comes first, in quotes, then the data: lm('y ~ x', data).")
    if na_action not in ("omit", "fail"):
        raise DataError(f"na_action must be 'omit' or 'fail', not {na_action!r}.")
    data = require_frame(data)
    if len(data) == 0:
        raise DataError("The data has no rows. Did a filter remove them all?")
    formula = read_formula(text, tuple(map(str, data.columns.tolist())))
    learned: dict[Node, Transform] = {}
    variables = {name: evaluate(node, data, learned) for name, node in formula.variables.items()}
    if weights is not None:
        variables["weights="] = every_weight = read_weights(weights, data).copy()
        weights = weights if isinstance(weights, str) else every_weight
    complete = _complete_rows(variables, na_action)
    index = data.index.view()
    if np.count_nonzero(complete) < len(index):
        variables, index = {name: _rows(v, complete) for name, v in variables.items()}, index[complete]

    y = variables[formula.response]
    outcomes = _outcomes(formula.response, y) if is_binary else ()
    y = _events(formula.response, y, outcomes) if outcomes else y
    y = _numbers(formula.response, y, index, "is the response")
    if isinstance(y, Block) and len(y.suffixes) > 1:
        raise FormulaError(f"The response {formula.response} must be one column.")
    levels, suffixes = {}, {}
    for name in formula.predictors:
        value = variables[name]
        if isinstance(value, Factor):
            variables[name] = factor = _with_used_levels(name, value)
            levels[name] = factor.on_rows(factor.codes[:0])
        else:
            _numbers(name, value, index, "")
            suffixes[name] = value.suffixes if isinstance(value, Block) and value.suffixes[1:] else ("",)
    design = Design(formula, learned, levels, suffixes)
    w = None if weights is None else numeric(variables["weights="])
    X, offset = design.matrix(variables, len(index)), design.offset(variables, len(index))
    table = data.copy(deep=False)
    return Problem(
        design, X, numeric(y).copy(), offset, w, index, table, complete, weights, is_binary, outcomes
    )


def _outcomes(name: str, response: Variable) -> tuple[str, ...]:
    if not isinstance(response, Factor) or response.logical:
        return ()
    if len(levels := response.present()) == 1:
        raise DataError(f"{name} is {levels[0]!r} in every row. A logistic model needs both outcomes.")
    if len(levels) > 2:
        raise DataError(
            f"A binomial response has two outcomes, but {name} has {listed(map(repr, levels))}. Say which "
            f"is the event, as in I({name} == {levels[-1]!r}) ~ ..."
        )
    return levels


def _events(name: str, response: Variable, outcomes: tuple[str, ...]) -> Array:
    factor = as_factor(response)
    factor.require_among(outcomes, name)
    return np.array([0, 1, np.nan])[factor.recoded(outcomes).codes]


def omitted_note(count: int) -> list[str]:
    return [f"({count} observation{'s' * (count > 1)} deleted due to missingness)"] if count else []


def _as_columns(variable: Variable, drop: bool) -> Array:
    if not isinstance(variable, Factor):
        return variable.matrix if isinstance(variable, Block) else variable[:, None]
    k, codes = len(variable.levels), variable.codes
    if drop and variable.ordered:
        scores = np.arange(k, dtype=float)
        columns = orthogonal_basis(scores, k - 1)(scores)[codes]
    else:
        columns = (codes[:, None] == np.arange(drop, k)).astype(float)
    columns[codes < 0] = np.nan
    return columns


def _is_zero_one(value: Variable) -> bool:
    return isinstance(value, np.ndarray) and bool(np.isin(value, (0, 1)).all())


def _rows(variable: Variable, keep: Array) -> Variable:
    if isinstance(variable, Factor):
        return variable.on_rows(variable.codes[keep])
    return replace(variable, matrix=variable.matrix[keep]) if isinstance(variable, Block) else variable[keep]


def _complete_rows(variables: dict[str, Variable], na_action: str) -> Array:
    gaps = {name: missing_rows(variable) for name, variable in variables.items()}
    complete = ~reduce(np.logical_or, gaps.values())
    if np.count_nonzero(complete) < (len(complete) if na_action == "fail" else 1):
        where = listed(f"{name} ({rows.sum()})" for name, rows in gaps.items() if rows.any())
        advice = "Fill them in, or leave those rows out with na_action='omit'."
        raise DataError(
            f"Values are missing in {where}. {advice if complete.any() else 'No row is complete.'}"
        )
    return complete


def _numbers(name: str, value: Variable, index: pd.Index, why: str) -> Array | Block:
    """`value`, if it is finite numbers."""
    if isinstance(value, Factor):
        if not value.logical and value.levels:
            refuse_dates_as_text(name, value)
            refuse_numbers_as_text(name, value)
            raise DataError(
                f"{name} {why}, so it must be numbers, but it holds text or categories such as "
                f"{listed(map(repr, value.levels), 3)}."
            )
        return numeric(replace(value, logical=True))
    infinite = np.isinf(value.matrix).any(axis=1) if isinstance(value, Block) else np.isinf(value)
    if np.count_nonzero(infinite):
        raise DataError(
            f"{name} is infinite in row {listed(index[infinite])}. Look for a division by zero, "
            "or replace those values with np.nan to leave the rows out."
        )
    return value


def _with_used_levels(name: str, factor: Factor) -> Factor:
    if factor.logical:
        return factor
    if factor.from_text:
        refuse_dates_as_text(name, factor)
        refuse_numbers_as_text(name, factor)
    if len(used := factor.present()) < 2:
        raise DataError(
            f"{name} is {used[0]!r} in every row, so there is nothing to compare it with. "
            "Take it out of the formula."
        )
    return factor.recoded(used)


def read_weights(weights: Any, data: pd.DataFrame) -> Array:
    if isinstance(weights, str):
        weights = column_of(data, weights)
    if isinstance(weights, pd.Series) and not weights.index.equals(data.index):
        if not (weights.index.is_unique and data.index.isin(weights.index).all()):
            raise DataError("The weights' index does not match the data's. Take them from the same rows.")
        weights = weights.loc[data.index]
    if np.shape(weights) != (len(data),):
        raise DataError(f"There must be one weight a row: got {np.size(weights)} for {len(data)} rows.")
    w = pd.to_numeric(pd.Series(weights), errors="coerce").to_numpy(float, na_value=np.nan)
    if (np.isnan(w) != pd.isna(weights)).any() or (w < 0).any() or np.isinf(w).any() or not (w > 0).any():
        raise DataError("Weights must be finite numbers, none negative and not all zero.")
    return w
