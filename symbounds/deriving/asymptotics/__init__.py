"""Rates of growth, with explicit constants."""
