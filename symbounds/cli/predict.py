"""`symbounds predict`."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from symbounds.cli import data_options
from symbounds.cli.framework import Answer, subcommand
from symbounds.render.documents.model import printable


@subcommand("symbounds predict model.json new.csv")
@click.argument("classifier")
@click.argument("data")
@data_options.layout_options()
def command(classifier: str, data: str, **options: Any) -> Answer:
    """Print a label or a number for each row of DATA, by a CLASSIFIER that `certify --save` wrote.

    If DATA has labels too, the errors are counted on standard error.
    """
    from symbounds.learning.classifier import Classifier
    from symbounds.readers.dataset import Layout

    with data_options.showing_progress():
        result = Classifier.load(classifier)._predictions(data, Layout.of(**options))
    return Answer(result._asdict, lambda: _print(result.predictions, result.notes, result.errors))


def _print(labels: Sequence[str | float], notes: tuple[str, ...], errors: int | None) -> None:
    """One label a line and nothing else on standard output, so that it can be piped on."""
    shown = {label: printable(str(label)).replace("\n", " ") for label in set(labels)}
    print("\n".join(map(shown.__getitem__, labels)))
    for note in notes:
        print(printable(note), file=sys.stderr)
    if errors is not None:
        print(f"{errors:,} of {len(labels):,} differ from the given labels.", file=sys.stderr)
