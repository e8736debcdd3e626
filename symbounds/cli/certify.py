"""`symbounds certify`."""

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
def command(data: str, save: str | None, plot: str | None, report: str | None, **options: Any) -> object:
    """Fit a classifier to DATA, and bound its error in every way that applies.

    DATA is a CSV, TSV, .npy, .npz or LIBSVM file with one example a row, or - for standard input.
    """
    from symbounds.learning.certify import certify
    from symbounds.render.documents import write_report
    from symbounds.render.plots import data as data_plots
    from symbounds.render.views.certifications import certification_document

    if data == options["test"] == "-":
        raise InputError("Only one of DATA and --test can be standard input.")
    with data_options.showing_progress():
        result = certify(data, **options)
        if save:
            result.classifier.save(save)
        if plot:
            data_plots.save(data_plots.certification_figure(result), plot)
        if report:
            write_report(certification_document(result), report)
    return result
