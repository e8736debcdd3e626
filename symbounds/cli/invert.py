"""`symbounds invert`."""

from typing import Any

import click

from symbounds.cli.derivations import derivation_options, derived, problem_arguments
from symbounds.cli.framework import Answer, subcommand


@subcommand(
    'symbounds invert "2*exp(-2*n*t^2)" --for n --target delta --given "t > 0" --given "0 < delta < 1"',
    'symbounds invert wsss99.thm4.4 --for m --target eps --given "0 < eps < 1" --elementary',
)
@problem_arguments()
@click.option("--for", "unknown", required=True, metavar="NAME", help="The variable to solve for.")
@click.option("--target", required=True, metavar="FORMULA", help="What FORMULA must not exceed.")
@click.option("--elementary", is_flag=True, help="Do without Lambert's function and other inverses.")
@derivation_options()
def command(**options: Any) -> Answer:
    """Find, as a formula, the threshold beyond which FORMULA is at most the target.

    FORMULA may be a bound of the catalogue. Variables with no value stay symbolic.
    """
    from symbounds.deriving.derive import invert

    return derived(invert, **options)
