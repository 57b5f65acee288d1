"""Ordinary least squares: formula -> design matrix -> QR fit -> inference, influence, summary.

To see how a fit is made, read `fit.py`, then `qr.py`.
"""

from helpers.ols.anova_tables import anova
from helpers.ols.fit import Fit, lm

__all__ = ["Fit", "anova", "lm"]
