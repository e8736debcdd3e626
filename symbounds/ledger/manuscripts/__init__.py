"""A LaTeX manuscript as a claims file: each link of a display is a claim, and comments hold the hypotheses."""
