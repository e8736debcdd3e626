"""`symbounds improve`."""

import click

from symbounds.cli.framework import answer, subcommand
from symbounds.cli.options import assignments, bound_inputs, digits_option, explain_option, timeout_option
from symbounds.cli.progress import progress
from symbounds.errors import InputError


@subcommand(
    "symbounds improve wsss99.thm5.2 m=10^6 gamma=0.1 delta=0.05 eigenvalues=0.6*m,0.4*m",
    "symbounds improve my-proof.toml",
)
@click.argument("name", metavar="BOUND | FILE.toml")
@click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]...")
@digits_option()
@timeout_option(60)
@explain_option()
def command(name: str, inputs: tuple[str, ...], digits: int, timeout: float, explain: bool) -> object:
    """Tabulate a paper's bound as printed, then under each improvement in turn.

    A changed constant, such as C=3, adds a what-if row.

    Of a claims file, move all the constants of its [improve] table together, and prove it again.
    NAME=VALUE holds one of them. The file is not changed.
    """
    if name.lower().endswith(".toml"):
        from symbounds.ledger.improving import improve

        with progress("Improving"):
            result = improve(name, assignments(inputs), digits=digits, timeout=timeout)
        arguments = {claim: verdict.explain() for claim, verdict in result.verdicts.items() if explain}
        return answer(result, {"explanation": arguments} if explain else {})
    if explain:
        raise InputError("--explain prints the proofs of a claims file, and a bound has none.")
    from symbounds.catalogue import bound

    with progress("Improving"):
        return bound(name).improve(bound_inputs(assignments(inputs)), digits=digits, timeout=timeout)
