"""`symbounds constants`."""

import click

from symbounds.cli.framework import Answer, subcommand
from symbounds.cli.options import assignments, digits_option


@subcommand("symbounds constants", "symbounds constants C=3 scale=2")
@click.argument("inputs", nargs=-1, metavar="[c=VALUE] [C=VALUE] [scale=VALUE]")
@digits_option()
def command(inputs: tuple[str, ...], digits: int) -> Answer:
    """Derive the constants of Theorems 5.2 and 5.3 of WSSS99 from c, C and the scale.

    An input that is left out takes the paper's value.
    """
    from symbounds.catalogue.wsss99.derive import derive
    from symbounds.render.constants import show_constants

    result = derive(assignments(inputs), digits)
    return Answer(result.to_json, lambda: show_constants(result))
