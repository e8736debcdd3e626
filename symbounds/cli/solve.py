"""`symbounds solve`."""

from typing import Any

import click

from symbounds.cli.framework import subcommand
from symbounds.cli.options import assignments, bound_inputs, claim_options, digits_option, timeout_option
from symbounds.cli.progress import progress
from symbounds.errors import InputError


@subcommand(
    "symbounds solve wsss99.thm4.4 --for m --target 0.1 U=10 delta=0.05",
    "symbounds solve improved.margin --for m --target 0.01 gamma=0.1 delta=0.05 eigenvalues=0.6*m,0.4*m",
    'symbounds solve "sqrt(ln(2/delta)/(2*m))" --for m --int m --given "m >= 1" --target 0.01 delta=0.05',
)
@click.argument("name", metavar="BOUND")
@click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--for", "unknown", required=True, metavar="NAME", help="The input to solve for.")
@click.option("--target", required=True, metavar="VALUE", help="The bound must be at most this.")
@digits_option()
@timeout_option(60)
@claim_options()
def command(
    name: str, inputs: tuple[str, ...], unknown: str, target: str, digits: int, timeout: float, **own: Any
) -> object:
    """Find the least value of an input at which a bound meets a target, or the greatest if it rises.

    BOUND is an entry of the catalogue, or a formula with its hypotheses. A VALUE may be a formula in the
    unknown.
    """
    from symbounds.catalogue import Bound, bound, is_bound_name

    if is_bound_name(name) and any(own.values()):
        raise InputError(
            "--given, --int, --let and --log-base apply to formulas, not to a bound of the catalogue."
        )
    entry = bound(name) if is_bound_name(name) else Bound(name, **own)
    with progress(f"Solving for {unknown}"):
        return entry.solve(
            unknown, bound_inputs(assignments(inputs)), target=target, digits=digits, timeout=timeout
        )
