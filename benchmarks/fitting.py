"""`helpers` beside statsmodels, and beside R if it is installed, on synthetic data in one run.

python benchmarks/fitting.py
"""

import shutil
import subprocess
import timeit
import tracemalloc
from collections.abc import Callable

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from helpers import bootstrap, lm

R_TIMER = """
d <- as.data.frame(matrix(rnorm({rows} * {width}), {rows})); names(d)[1] <- "y"; f <- lm(y ~ ., d)
run <- function() {{ {code} }}
cat(min(replicate(3, system.time(for (i in 1:{loops}) run())[["elapsed"]])) / {loops})
"""


def table(rows: int, predictors: int) -> tuple[str, pd.DataFrame]:
    names = [f"x{i}" for i in range(predictors)]
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(rows, predictors + 1)), columns=["y", *names])
    return f"y ~ {' + '.join(names)}", data


def seconds(run: Callable[[], object]) -> float:
    timer = timeit.Timer(run)
    loops, _ = timer.autorange()
    return min(timer.repeat(3, loops)) / loops


def in_r(code: str, rows: int, predictors: int, loops: int) -> str:
    if not shutil.which("Rscript"):
        return "-"
    script = R_TIMER.format(code=code, rows=rows, width=predictors + 1, loops=loops)
    done = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True)
    return f"{1000 * float(done.stdout):,.2f}"


def main() -> None:
    (line, small), (formula, data), (wide, large) = table(400, 1), table(500, 13), table(1_000_000, 20)
    ours, theirs = lm(formula, data), smf.ols(formula, data).fit()
    cases = {
        "Fit, 400 x 1": (
            lambda: lm(line, small).coef,
            lambda: smf.ols(line, small).fit().params,
            ("coef(lm(y ~ ., d))", 400, 1, 200),
        ),
        "Fit and printed summary, 500 x 13": (
            lambda: str(lm(formula, data).summary()),
            lambda: str(smf.ols(formula, data).fit().summary()),
            ("capture.output(summary(lm(y ~ ., d)))", 500, 13, 50),
        ),
        "Influence table, 500 x 13": (
            ours.influence,
            lambda: theirs.get_influence().summary_frame(),
            ("cbind(hatvalues(f), rstandard(f), rstudent(f), cooks.distance(f))", 500, 13, 100),
        ),
        "1,000 bootstrap refits, 500 x 13": (
            lambda: bootstrap(lm(formula, data), 1000),
            lambda: [smf.ols(formula, data.sample(frac=1, replace=True)).fit().params for _ in range(1000)],
            ("replicate(1000, coef(lm(y ~ ., d[sample(500, replace = TRUE), ])))", 500, 13, 1),
        ),
        "Fit with standard errors, 1,000,000 x 20": (
            lambda: lm(wide, large).coefficients(),
            lambda: smf.ols(wide, large).fit().bse,
            ("coef(summary(lm(y ~ ., d)))", 1_000_000, 20, 1),
        ),
    }
    print("| Task | helpers, ms | statsmodels, ms | Ratio | R, ms |\n|---|--:|--:|--:|--:|")
    for name, (mine, peer, r) in cases.items():
        a, b = seconds(mine), seconds(peer)
        print(f"| {name} | {1000 * a:,.2f} | {1000 * b:,.1f} | {b / a:,.0f}x | {in_r(*r)} |", flush=True)
    tracemalloc.start()
    lm(wide, large).coefficients()
    ratio = tracemalloc.get_traced_memory()[1] / large.memory_usage().sum()
    print(f"\nPeak memory of the last fit, beyond the data itself: {ratio:.2f} times the data")


if __name__ == "__main__":
    main()
