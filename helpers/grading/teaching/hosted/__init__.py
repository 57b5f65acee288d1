"""helpers.py: the one file that a notebook needs on Colab, or wherever nothing can be installed."""
