"""Goals that are polynomial in variables and roots. These methods need no samples, and no subgoals."""
