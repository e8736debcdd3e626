"""`symbounds optimize`."""

from typing import Any

import click

from symbounds.cli.derivations import derivation_options, derived, problem_arguments
from symbounds.cli.framework import Answer, subcommand
from symbounds.cli.options import digits_option


@subcommand(
    'symbounds optimize "ln(N)/h + h*T/8" --over h --given "h > 0" --given "N >= 2" --given "T >= 1"',
    'symbounds optimize "s*t - exp(s) + 1" --over s --max --given "t > 0"',
    "symbounds optimize catoni --over C m=1000 q=0.1 KL=5 delta=0.05",
)
@problem_arguments()
@click.option("--over", required=True, multiple=True, metavar="NAME[,NAME]", help="The variables to choose.")
@click.option("--max", "maximize", is_flag=True, help="Make the formula greatest.")
@digits_option(10)
@derivation_options()
def command(**options: Any) -> Answer:
    """Choose variables to make FORMULA least, and prove how good the choice is.

    FORMULA may be a bound of the catalogue. A hypothesis that names a chosen variable limits its range.
    Variables with no value stay symbolic.
    """
    from symbounds.deriving.derive import optimize

    return derived(optimize, **options)
