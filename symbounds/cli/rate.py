"""`symbounds rate`."""

from typing import Any

import click

from symbounds.cli.derivations import derivation_options, derived, problem_arguments
from symbounds.cli.framework import Answer, subcommand


@subcommand(
    "symbounds rate wsss99.thm4.4 --in m U=10 delta=0.05",
    'symbounds rate "exp(x) - 1 - x" --in x --to 0 --given "x > 0"',
)
@problem_arguments()
@click.option("--in", "variable", required=True, metavar="NAME", help="The variable that tends to a limit.")
@click.option("--to", default="oo", show_default=True, metavar="oo|0", help="That limit.")
@derivation_options()
def command(**options: Any) -> Answer:
    """Find the leading term of FORMULA, and from where on FORMULA is within a factor of it.

    FORMULA may be a bound of the catalogue. Variables with no value stay symbolic.
    """
    from symbounds.deriving.derive import rate

    return derived(rate, **options)
