"""What `optimize`, `invert` and `rate` have in common."""

from collections.abc import Callable
from typing import Any

import click

from symbounds.cli.framework import Answer, answer
from symbounds.cli.options import (
    F,
    assignments,
    claim_options,
    explain_option,
    output_option,
    timeout_option,
    together,
    unknown_options,
)
from symbounds.cli.progress import progress


def problem_arguments() -> Callable[[F], F]:
    return together(click.argument("formula"), click.argument("values", nargs=-1, metavar="[NAME=VALUE]..."))


def derivation_options() -> Callable[[F], F]:
    return together(
        claim_options(),
        unknown_options(),
        timeout_option(20),
        explain_option(),
        output_option("--certificate", "path", help="Save the proof of the result, for `verify`."),
    )


def derived(
    derive: Callable[..., Any], values: tuple[str, ...], explain: bool, path: str | None, **options: Any
) -> Answer:
    with progress("Deriving"):
        result = derive(at=assignments(values), **options)
    if path is not None and result.certificate is not None:
        result.certificate.save(path)
    explanation = result.explain() if explain and result.certificate is not None else None
    return answer(result, {"explanation": explanation} if explain else {}, saved_to=path)
