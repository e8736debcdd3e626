"""The table of commands. Each is `command` in the module of its name, imported only when it is run."""

COMMANDS = {
    "audit": "Check a LaTeX manuscript, a claims file or the bundled papers",
    "init": "Write a claims file to start from",
    "check": "Prove or refute an inequality",
    "verify": "Replay a certificate",
    "sharpen": "Find the best value of a constant in a claim",
    "optimize": "Choose a variable to make a formula least, as a formula",
    "invert": "Find where a bound meets a target, as a formula",
    "rate": "Find a formula's leading term, with explicit constants",
    "eval": "Evaluate a formula or a bound with certified digits",
    "bounds": "List the catalogue of bounds, or show one",
    "constants": "Derive the constants 172.66, 11051 and 1382",
    "solve": "Find the input at which a bound meets a target",
    "improve": "Improve the constants of a claims file, or a paper's bound",
    "spectrum": "Enclose the eigenvalues of the Gram matrix of a data file",
    "certify": "Fit a classifier to a data file and bound its error",
    "predict": "Label new data with a saved classifier",
    "latex": "Turn a LaTeX formula into the formula language",
}
