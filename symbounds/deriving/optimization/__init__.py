"""The best value of a variable, as a formula."""
