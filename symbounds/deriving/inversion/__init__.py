"""Where a bound meets a target, as a formula."""
