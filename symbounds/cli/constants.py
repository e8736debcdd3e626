"""`symbounds constants`."""

import click

from symbounds.cli.framework import subcommand
from symbounds.cli.options import assignments, digits_option


@subcommand("symbounds constants", "symbounds constants C=3 scale=2")
@click.argument("inputs", nargs=-1, metavar="[c=VALUE] [C=VALUE] [scale=VALUE]")
@digits_option()
def command(inputs: tuple[str, ...], digits: int) -> object:
    """Derive the constants of Theorems 5.2 and 5.3 of WSSS99 from c, C and the scale.

    An input that is left out takes the paper's value.
    """
    from symbounds.catalogue.wsss99.derive import derive

    return derive(assignments(inputs), digits)
