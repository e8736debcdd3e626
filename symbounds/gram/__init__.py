"""Kernel functions, and certified eigenvalues of their Gram matrices."""
