"""Evaluates, solves and improves any theorem, with certified digits. It names no paper."""
