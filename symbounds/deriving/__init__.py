"""Bounds derived as formulas. Any means may suggest one, and only what the kernel proves is given."""
