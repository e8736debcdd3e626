"""The trusted code: everything that a verdict or a digit rests on. It never searches."""

import symbounds.kernel.functions.table  # noqa: F401 - the rows declare their names to terms.py
