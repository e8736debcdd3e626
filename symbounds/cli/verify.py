"""`symbounds verify`."""

from typing import Any

import click

from symbounds.cli.check import fixed_option
from symbounds.cli.framework import Answer, answer, subcommand
from symbounds.cli.options import claim_options, explain_option, timeout_option, unknown_options
from symbounds.cli.progress import progress
from symbounds.errors import InputError
from symbounds.kernel.limits import OutOfTime, time_limit


@subcommand(
    "symbounds verify proof.json",
    'symbounds verify proof.json --claim "ln(1+x) <= x" --given "x > -1"',
)
@click.argument("file")
@click.option("--claim", metavar="CLAIM", help="Accept the certificate only if it is about this claim.")
@claim_options()
@unknown_options()
@fixed_option
@timeout_option(120, "Reject a certificate whose replay takes longer.")
@explain_option()
def command(file: str, claim: str | None, timeout: float, explain: bool, **options: Any) -> Answer:
    """Replay the certificate in FILE, with no search, and print the statement that it establishes."""
    from symbounds.proving import verify

    if claim is None and any(options.values()):
        raise InputError("Hypotheses, declarations and definitions describe a claim: add --claim.")
    try:
        with progress("Replaying"), time_limit(timeout):
            verdict = verify(file, claim=claim, **options)
    except OutOfTime:
        raise InputError(f"'{file}' could not be read in {timeout:g} s. Raise --timeout.") from None
    return answer(verdict, {"explanation": verdict.explain()} if explain else {})
