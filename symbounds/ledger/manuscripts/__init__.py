"""A LaTeX manuscript as a claims file: each link is a claim, and comments hold the hypotheses."""
