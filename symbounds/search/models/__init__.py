"""Looks for models: examples that meet the hypotheses, and counterexamples that also break the conclusion."""
