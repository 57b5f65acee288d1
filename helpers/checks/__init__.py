"""Checks that say which mistake a wrong answer made. docs/writing-questions.md shows how to use them."""

from helpers.checks.checker import Checker, begin
from helpers.checks.model import list_quantities
from helpers.checks.quantity import Mistake, Quantity

__all__ = ["Checker", "Mistake", "Quantity", "begin", "list_quantities"]
