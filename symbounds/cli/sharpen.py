"""`symbounds sharpen`."""

from typing import Any

import click

from symbounds.cli.framework import Answer, answer, subcommand
from symbounds.cli.options import (
    claim_options,
    digits_option,
    explain_option,
    output_option,
    timeout_option,
    unknown_options,
)
from symbounds.cli.progress import progress


@subcommand('symbounds sharpen "ln(x) <= c*sqrt(x)" --constant c --given "x > 0"')
@click.argument("claim")
@click.option("--constant", required=True, metavar="NAME", help="The name whose best value is wanted.")
@claim_options()
@unknown_options()
@digits_option(6)
@timeout_option(60)
@explain_option()
@output_option("--certificate", "path", help="Save the proof at the proved value, for `verify`.")
def command(claim: str, explain: bool, path: str | None, **options: Any) -> Answer:
    """Bracket the best value of a constant between one that is proved and one that is refuted.

    The constant may stand in CLAIM, in the hypotheses or in both. A hypothesis on it alone limits its range.
    """
    from symbounds.proving import sharpen, verify

    with progress("Sharpening"):
        result = sharpen(claim, **options)
    proof = result.certificates[0] if result.certificates else None  # the first is for the proved value
    if path is not None and proof is not None:
        proof.save(path)
    explanation = verify(proof).explain() if explain and proof is not None else None
    return answer(result, {"explanation": explanation} if explain else {}, saved_to=path)
