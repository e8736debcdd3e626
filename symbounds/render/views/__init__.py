"""Each kind of result as blocks, once, for the terminal, the reports and Jupyter alike."""
