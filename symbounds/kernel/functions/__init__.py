"""The functions of the formula language, one row each. `table.FUNCTIONS` has them all by name."""
