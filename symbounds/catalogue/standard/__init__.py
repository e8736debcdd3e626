"""Bounds from the wider literature."""
