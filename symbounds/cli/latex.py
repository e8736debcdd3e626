"""`symbounds latex`."""

import click

from symbounds.cli.framework import subcommand
from symbounds.cli.options import log_base_option
from symbounds.syntax import as_name, vocabulary
from symbounds.syntax.latex_reader import from_latex


@subcommand(
    r"symbounds latex '\sqrt{\frac{\ln(2/\delta)}{2m}} \leq \epsilon'",
    r"symbounds latex '\frac{1}{m} \log \binom{m}{k}' --log-base 2",
)
@click.argument("source", metavar="LATEX")
@log_base_option()
@click.option(
    "--function",
    "functions",
    multiple=True,
    metavar="NAME",
    help="Read NAME(...) as a function's value, not as a product. Repeatable.",
)
def command(source: str, log_base: str | None, functions: tuple[str, ...]) -> object:
    """Turn a formula from a manuscript into the formula language, for you to confirm.

    Put it in single quotes. A formula that can be read in two ways is refused, with both readings.
    """
    return from_latex(source, vocabulary(log_base=log_base), [as_name(name) for name in functions])
