"""Predictions in the terminal: one label a line, so that they can be piped on."""

import sys

from symbounds.learning.classifier import Predictions
from symbounds.render.terminal import printable


def show_predictions(result: Predictions) -> None:
    shown = {label: printable(label).replace("\n", " ") for label in set(result.predictions)}
    print("\n".join(map(shown.__getitem__, result.predictions)))
    for note in result.notes:
        print(printable(note), file=sys.stderr)
    if result.errors is not None:
        print(
            f"{result.errors:,} of {len(result.predictions):,} differ from the given labels.", file=sys.stderr
        )
