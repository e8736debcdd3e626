"""`symbounds check`."""

from typing import Any

import click

from symbounds.cli.framework import Answer, answer, subcommand
from symbounds.cli.options import (
    claim_options,
    explain_option,
    names_option,
    output_option,
    timeout_option,
    unknown_options,
)
from symbounds.cli.progress import progress

fixed_option = names_option(
    "--fixed", "fixed", "Let the constant of A <~ B depend on this variable. Repeatable."
)


@subcommand(
    'symbounds check "ln(1+x) <= x" --given "x > -1" --explain',
    'symbounds check "n^2 <= 2^n" --given "n >= 1" --int n',
    'symbounds check "E[X]^2 <= E[X^2]" --random X',
    'symbounds check "sqrt(n) + ln(n)^2 <~ sqrt(n)" --given "n >= 1"',
)
@click.argument("claim")
@claim_options()
@unknown_options()
@fixed_option
@timeout_option(10)
@explain_option()
@output_option("--certificate", "path", help="Save the proof or refutation, for `verify`.")
def command(claim: str, explain: bool, path: str | None, **options: Any) -> Answer:
    """Prove CLAIM, or refute it with an exact counterexample.

    The claim is that wherever each hypothesis is defined and true, CLAIM is defined and true.
    For A <~ B or A = O(B), find a constant, or a path along which every constant fails.
    """
    from symbounds.proving import prove

    with progress("Searching"):
        verdict = prove(claim, **options)
    if path is not None and verdict.certificate is not None:
        verdict.certificate.save(path)
    return answer(verdict, {"explanation": verdict.explain()} if explain else {}, saved_to=path)
