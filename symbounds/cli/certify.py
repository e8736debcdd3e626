"""`symbounds certify`."""

from dataclasses import replace
from typing import Any

import click

from symbounds.cli import data_options, paths
from symbounds.cli.framework import subcommand
from symbounds.cli.options import output_option
from symbounds.errors import InputError


@subcommand(
    "symbounds certify digits.csv --label digit --positive 4",
    "symbounds certify train.csv --label y --kernel rbf --kernel-gamma 1/2 --test test.csv --save model.json",
)
@click.argument("data", type=paths.DATA)
@data_options.layout_options()
@click.option("--positive", metavar="VALUE", help="Set this label against all the others.")
@data_options.kernel_options()
@click.option(
    "--delta", default="0.05", show_default=True, metavar="VALUE", help="The chance that a bound fails."
)
@click.option("--test", type=paths.DATA, metavar="DATA", help="Fresh examples, for the test-set bound.")
@output_option("--save", help="Write the classifier, for `symbounds predict`.")
@data_options.output_options()
def command(data: str, positive: str | None, delta: str, test: str | None, **flags: Any) -> object:
    """Fit a classifier to DATA, and bound its error in every way that applies.

    DATA is a CSV, TSV, .npy, .npz or LIBSVM file with one example a row, or - for standard input.
    """
    from symbounds.learning.certify import certify_data
    from symbounds.readers.load import load
    from symbounds.render.documents import write_report
    from symbounds.render.plots import data as data_plots
    from symbounds.render.views.certifications import certification_document

    if data == test == "-":
        raise InputError("Only one of DATA and --test can be standard input.")
    layout = data_options.layout(flags)
    with data_options.showing_progress():
        sample = load(data, layout)
        fitted = replace(layout, fitted_names=sample.names, fitted_width=sample.points.shape[1])
        result = certify_data(
            sample,
            None if test is None else load(test, fitted),
            data_options.kernel(flags),
            positive=positive,
            delta=delta,
            max_rank=flags["max_rank"],
        )
        if flags["save"]:
            result.classifier.save(flags["save"])
        if flags["plot"]:
            data_plots.save(data_plots.certification_figure(result), flags["plot"])
        if flags["report"]:
            write_report(certification_document(result), flags["report"])
    return result
