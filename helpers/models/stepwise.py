"""`step`: add and drop terms one at a time, for as long as that lowers the AIC."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError, FormulaError
from helpers.formula.design import Problem, set_up
from helpers.formula.terms import Formula, read_formula, updated
from helpers.models.generalised import Glm
from helpers.models.paths import compressed
from helpers.models.scoring import converged, steps
from helpers.ols import Fit
from helpers.ols.qr import Solution, least_squares

Term = tuple[str, ...]
Score = tuple[float, int]  # the AIC and the rank


def step[Model: (Fit, Glm)](
    fit: Model,
    scope: str | Model | None = None,
    direction: str | None = None,
    k: float = 2,
    trace: bool = False,
) -> Model:
    """R's `step`. Without `scope` it drops terms. With one, "~ . + a + b" or a larger fit, it adds them too.

    `direction` is "backward", "forward" or "both". Each coefficient costs `k`: log(n) gives the BIC. Every
    model is fitted to the same rows. Cross-validating the result repeats the whole search in each fold.
    """
    if not isinstance(fit, Fit | Glm):
        raise DataError("step takes a model fitted by lm or glm: step(lm('y ~ .', data)).")
    if direction not in (None, "backward", "forward", "both"):
        raise DataError(f"direction must be 'backward', 'forward' or 'both', not {direction!r}.")
    if direction == "forward" and scope is None:
        raise DataError("Going forward needs the terms to choose from, as in scope='~ a + b + c'.")
    start = fit.problem.design.formula
    scope = scope.problem.design.formula.spelt_out() if isinstance(scope, Fit | Glm) else scope
    widest = read_formula(updated(start, scope or "~ ."), ())
    if scope and not widest.terms:
        raise DataError(
            "In a scope, a dot means the fit's own terms. For every column, give a fit of 'y ~ .'."
        )
    search = Search(replace(fit, selection=None), widest, direction or ("both" if scope else "backward"), k)
    return search(fit.problem.data, fit.problem.given_weights, print if trace else None)


@dataclass(frozen=True, eq=False)
class Search:
    start: Any  # a Fit or a Glm
    widest: Formula
    direction: str
    k: float

    def __call__(self, data: pd.DataFrame, weights: Any, say: Callable[[str], None] | None = None) -> Any:
        formula = self.start.problem.design.formula
        terms, every = list(formula.terms), [*formula.terms, *self.widest.terms]
        whole = self._problem(every, data, weights)
        rows = whole.data[whole.complete] if whole.n_omitted else whole.data
        # Unless R's coding of a factor depends on the other terms, one design serves every model.
        is_regular = formula.intercept and _is_hierarchical(terms) and _is_hierarchical(self.widest.terms)
        design = self._problem(every, rows, whole.weights) if whole.n_omitted else whole
        shared = Scorer(design, self.start, self.k) if is_regular or not whole.design.levels else None

        def score(terms: list[Term]) -> Score:
            return (shared or Scorer(self._problem(terms, rows, whole.weights), self.start, self.k))(terms)

        while True:
            removals = self._removals(terms)
            moves = [[each for each in terms if each != term] for term in removals]
            (aic, rank), *scores = (
                shared.with_and_without(terms, removals) if shared else map(score, [terms, *moves])
            )
            if not np.isfinite(aic):
                raise DataError(f"{formula.spelt_out(terms)} fits every row exactly. Start with fewer terms.")
            if say:
                say(f"AIC {aic:.2f}: {formula.spelt_out(terms)}")
            scored = [(*each, move) for each, move in zip(scores, moves, strict=True)]
            scored += [(*score([*terms, term]), [*terms, term]) for term in self._additions(terms)]
            # A term that the others determine goes first, whatever the AIC.
            idle = [move for _, size, move in scored[: len(moves)] if size == rank]
            better = [(value, move) for value, size, move in scored if size != rank and value < aic - 1e-7]
            if not (idle or better):
                break
            terms = sorted(idle[-1] if idle else min(better, key=lambda each: each[0])[1], key=len)
        try:
            fit = self.start.refit(rows, formula.spelt_out(terms), whole.weights)
        except DataError as error:
            raise DataError(f"The search ended at {formula.spelt_out(terms)}. {error}") from None
        kept = {name: vars(whole)[name] for name in ("data", "complete", "given_weights")}
        return replace(fit, problem=replace(fit.problem, **kept), selection=self)

    def _removals(self, terms: list[Term]) -> list[Term]:
        """A term stays while an interaction holds it."""
        products = [set(term) for term in terms if len(term) > 1]
        free = [term for term in terms if not any(set(term) < other for other in products)]
        return [] if self.direction == "forward" else free

    def _additions(self, terms: list[Term]) -> list[Term]:
        present = set(map(frozenset, terms))
        absent = [term for term in self.widest.terms if frozenset(term) not in present]
        ready = [
            term for term in absent if len(term) == 1 or not any(set(other) < set(term) for other in absent)
        ]
        return [] if self.direction == "backward" else ready

    def _problem(self, terms: list[Term], data: pd.DataFrame, weights: Any) -> Problem:
        formula = self.start.problem.design.formula
        if self.widest.response != formula.response:
            raise FormulaError(f"The scope must keep the response, {formula.response}.")
        return set_up(formula.spelt_out(terms), data, weights, is_binary=self.start.problem.is_binary)


def _is_hierarchical(terms: Sequence[Term]) -> bool:
    """Whether each interaction comes with all the terms inside it."""
    present = set(map(frozenset, terms))
    return all(term - {name} in present for term in present if len(term) > 1 for name in term)


class Scorer:
    """The AIC and the rank of a fit, of the same kind as `start`, to some of a problem's terms."""

    def __init__(self, problem: Problem, start: Fit | Glm, k: float) -> None:
        self.problem, self.start, self.k = problem, start, k
        self.rows = compressed(problem.X, problem.y - problem.offset, problem.row_weights)
        self.n, self.noise = (
            np.count_nonzero(problem.row_weights),
            1e-28 * self.rows[:, -1] @ self.rows[:, -1],
        )
        sets = {":".join(term): frozenset(term) for term in problem.design.formula.terms}
        self.owners = [sets.get(term, frozenset()) for _, term in problem.design.columns]

    def __call__(self, terms: list[Term]) -> Score:
        return self._fit(self._columns(terms))[0]

    def with_and_without(self, terms: list[Term], removals: list[Term]) -> list[Score]:
        """Of `terms`, and then of `terms` less each of `removals`."""
        score, fit = self._fit(columns := self._columns(terms))
        if isinstance(self.start, Glm) or len(fit.kept) < len(columns):
            return [score, *(self([each for each in terms if each != term]) for term in removals)]
        # Dropping coefficients b, whose part of (X'X)⁻¹ is V, adds b'V⁻¹b to the SSE: no refit is needed.
        scores, owners = [score], [self.owners[column] for column in columns]
        for term in map(frozenset, removals):
            own = [at for at, owner in enumerate(owners) if owner == term]
            root, b = fit.R_inverse[own], fit.b[own]
            if len(own) == 1:
                more = b[0] ** 2 / (root[0] @ root[0])
            else:
                more = np.sum(np.linalg.solve(np.linalg.qr(root.T, mode="r").T, b) ** 2)
            scores.append(self._linear(fit.sse + more, len(columns) - len(own)))
        return scores

    def _columns(self, terms: list[Term]) -> list[int]:
        wanted = {frozenset(), *map(frozenset, terms)}
        return [at for at, owner in enumerate(self.owners) if owner in wanted]

    def _fit(self, columns: list[int]) -> tuple[Score, Solution]:
        linear = least_squares(self.rows[:, columns], self.rows[:, -1])
        if isinstance(self.start, Fit):
            return self._linear(linear.sse, len(linear.kept)), linear
        p, kind, rank = self.problem, self.start.kind, len(linear.kept)
        last = converged(steps(kind, p.X[:, columns], p.y, p.row_weights, p.offset))
        constant = kind.constant(p.y, p.row_weights) + p.row_weights @ kind.log_likelihood(p.y, p.y)
        return (last.deviance - 2 * constant + self.k * rank if last else np.inf, rank), linear

    def _linear(self, sse: float, rank: int) -> Score:
        return -np.inf if sse <= self.noise else self.n * math.log(sse / self.n) + self.k * rank, rank
