"""`symbounds certify`."""

import shlex
from typing import Any

import click
from click.core import ParameterSource

from symbounds.cli import data_options, paths
from symbounds.cli.framework import subcommand
from symbounds.cli.options import output_option
from symbounds.errors import InputError, several


@subcommand(
    "symbounds certify digits.csv --label digit --positive 4",
    "symbounds certify train.csv --label y --kernel rbf --kernel-gamma 1/2 --test test.csv --save model.json",
    "symbounds certify noisy.csv --label y --kernel auto",
    "symbounds certify concrete.csv --label strength --regression --range 0..100 --holdout 0.2",
)
@click.argument("data", type=paths.DATA)
@data_options.layout_options()
@click.option("--positive", metavar="VALUE", help="Set this label against all the others.")
@click.option(
    "--categorical",
    multiple=True,
    metavar="COLUMNS",
    help="Columns to compare by equality, or auto for all that hold text. Repeatable.",
)
@data_options.kernel_options("linear (the default), poly, rbf, precomputed, or auto to choose it and C.")
@click.option("--C", "C", metavar="VALUE", help="Fit a soft margin with a bias, at this C.")
@click.option(
    "--delta", default="0.05", show_default=True, metavar="VALUE", help="The chance that a bound fails."
)
@click.option("--test", type=paths.DATA, metavar="DATA", help="Fresh examples, for the test-set bound.")
@click.option("--holdout", metavar="SHARE", help="Set a random share aside for it, and tune on the rest.")
@click.option("--seed", type=int, metavar="N", help="For --holdout.  [default: 0]")
@click.option("--regression", is_flag=True, help="The labels are real targets. Needs --range.")
@click.option("--range", metavar="LOW..HIGH", help="Where every target lies. Predictions are clipped to it.")
@click.option("--power", metavar="P", help="The loss is max(0, |y - f| - EPS)^P.  [default: 1]")
@click.option("--tube", metavar="EPS", help="The distance that costs nothing.  [default: 0]")
@click.option("--gamma", metavar="G", help="The scale of a regression's V_gamma dimension.")
@click.option("--timeout", type=float, metavar="SECONDS", help="Then certify the best soft margin so far.")
@output_option("--save", help="Write the classifier, for `symbounds predict`.")
@data_options.output_options()
def command(data: str, save: str | None, plot: str | None, report: str | None, **options: Any) -> object:
    """Fit a predictor to DATA, and bound its error or loss in every way that applies.

    DATA is a CSV, TSV, xlsx, ARFF, .npy, .npz or LIBSVM file with one example a row, or - for standard input.
    """
    from symbounds.learning.certify import certify
    from symbounds.render.documents import write_report
    from symbounds.render.plots import data as data_plots
    from symbounds.render.views.certifications import certification_document

    if data == options["test"] == "-":
        raise InputError("Only one of DATA and --test can be standard input.")
    options["categorical"] = options["categorical"] or None
    with data_options.showing_progress():
        result = certify(data, **options)
        if save:
            result.classifier.save(save)
        if plot:
            data_plots.save(data_plots.certification_figure(result), plot)
        if report:
            write_report(certification_document(result, _command_line(data, options)), report)
    return result


def _command_line(data: str, options: dict[str, Any]) -> str:
    """A command that gives the same result, without the flags that only name outputs."""
    context, words = click.get_current_context(), ["symbounds", "certify", data]
    for param in context.command.params:
        value = options.get(param.name or "")
        if value is None or context.get_parameter_source(param.name or "") is ParameterSource.DEFAULT:
            continue
        if isinstance(value, bool):
            words += param.opts if value else param.secondary_opts
        else:
            words += [word for each in several(value) for word in (param.opts[0], str(each))]
    return shlex.join(words)
