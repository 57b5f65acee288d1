"""`step`: add and drop terms one at a time, for as long as that lowers the AIC."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError, FormulaError
from helpers.formula.columns import Array
from helpers.formula.design import Problem, set_up
from helpers.formula.terms import Formula, read_formula, updated
from helpers.models.generalised import Glm
from helpers.models.paths import compressed
from helpers.models.scoring import converged, steps
from helpers.ols import Fit
from helpers.ols.qr import least_squares

Term = tuple[str, ...]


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
        terms = list(formula.terms)
        whole = self._problem([*terms, *self.widest.terms], data, weights)
        rows = whole.data[whole.complete] if whole.n_omitted else whole.data
        # Without interactions, a term has the same columns whichever others are there.
        is_additive = formula.intercept and all(len(term) == 1 for term in whole.design.formula.terms)
        score = self._scorer(whole)
        while True:
            additions = self._additions(terms)
            if whole.n_omitted or not is_additive:
                score = self._scorer(self._problem([*terms, *additions], rows, whole.weights))
            aic, rank = score(terms)
            if not np.isfinite(aic):
                raise DataError(f"{formula.spelt_out(terms)} fits every row exactly. Start with fewer terms.")
            if say:
                say(f"AIC {aic:.2f}: {formula.spelt_out(terms)}")
            moves = [[each for each in terms if each != term] for term in self._removals(terms)]
            scored = [(*score(move), move) for move in moves + [[*terms, term] for term in additions]]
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
        free = [term for term in terms if not any(set(term) < set(other) for other in terms)]
        return [] if self.direction == "forward" else free

    def _additions(self, terms: list[Term]) -> list[Term]:
        absent = [term for term in self.widest.terms if set(term) not in map(set, terms)]
        ready = [term for term in absent if not any(set(other) < set(term) for other in absent)]
        return [] if self.direction == "backward" else ready

    def _problem(self, terms: list[Term], data: pd.DataFrame, weights: Any) -> Problem:
        formula = self.start.problem.design.formula
        if self.widest.response != formula.response:
            raise FormulaError(f"The scope must keep the response, {formula.response}.")
        return set_up(formula.spelt_out(terms), data, weights, is_binary=self.start.problem.is_binary)

    def _scorer(self, problem: Problem) -> Callable[[list[Term]], tuple[float, int]]:
        """The AIC and the rank of a fit to some of the problem's terms."""
        sets = {":".join(term): frozenset(term) for term in problem.design.formula.terms}
        owners = [sets.get(term, frozenset()) for _, term in problem.design.columns]
        y, w, is_linear = problem.y, problem.row_weights, isinstance(self.start, Fit)
        rows, n = compressed(problem.X, y - problem.offset, w), np.count_nonzero(w)

        def misfit(columns: Array) -> tuple[float, int]:
            linear = least_squares(rows[:, :-1][:, columns], rows[:, -1])
            if is_linear:
                is_exact = linear.sse <= 1e-28 * rows[:, -1] @ rows[:, -1]
                return -np.inf if is_exact else n * np.log(linear.sse / n), len(linear.kept)
            last = converged(steps(self.start.kind, problem.X[:, columns], y, w, problem.offset))
            constant = self.start.kind.constant(y, w) + w @ self.start.kind.log_likelihood(y, y)
            return last.deviance - 2 * constant if last else np.inf, len(linear.kept)

        def score(terms: list[Term]) -> tuple[float, int]:
            wanted = {frozenset(), *map(frozenset, terms)}
            value, rank = misfit(np.array([owner in wanted for owner in owners], bool))
            return value + self.k * rank, rank

        return score
