"""`symbounds improve`."""

import click

from symbounds.cli.framework import subcommand
from symbounds.cli.options import assignments, bound_inputs, digits_option, timeout_option
from symbounds.cli.progress import progress


@subcommand("symbounds improve wsss99.thm5.2 m=10^6 gamma=0.1 delta=0.05 eigenvalues=0.6*m,0.4*m")
@click.argument("name", metavar="BOUND")
@click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]...")
@digits_option()
@timeout_option(60)
def command(name: str, inputs: tuple[str, ...], digits: int, timeout: float) -> object:
    """Tabulate a paper's bound as printed, then under each improvement in turn.

    A changed constant, such as C=3, adds a what-if row.
    """
    from symbounds.catalogue import bound

    with progress("Improving"):
        return bound(name).improve(bound_inputs(assignments(inputs)), digits=digits, timeout=timeout)
