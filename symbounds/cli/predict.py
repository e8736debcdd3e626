from typing import Any

import click

from symbounds.cli import data_options
from symbounds.cli.framework import Answer, subcommand


@subcommand("symbounds predict model.json new.csv")
@click.argument("classifier")
@click.argument("data")
@data_options.layout_options()
def command(classifier: str, data: str, **flags: Any) -> Answer:
    """Print a label for each row of DATA, by a CLASSIFIER that `certify --save` wrote.

    If DATA has labels too, the errors are counted on standard error.
    """
    from symbounds.learning.classifier import Classifier
    from symbounds.render.predictions import show_predictions

    with data_options.showing_progress():
        result = Classifier.load(classifier)._predictions(data, data_options.layout(flags))
    return Answer(result._asdict, lambda: show_predictions(result))
