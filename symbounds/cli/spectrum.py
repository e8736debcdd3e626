"""`symbounds spectrum`."""

from typing import Any

import click

from symbounds.cli import data_options, paths
from symbounds.cli.framework import Answer, show, subcommand


@subcommand(
    "symbounds spectrum iris.csv --label species",
    "symbounds spectrum points.npy --kernel rbf --kernel-gamma 1/2 --top 10 --digits 30",
)
@click.argument("data", type=paths.DATA)
@data_options.layout_options()
@data_options.kernel_options()
@click.option("--top", type=click.IntRange(min=1), metavar="K", help="List only the K largest.")
@click.option("--digits", type=int, metavar="N", help="Digits of each eigenvalue, for a small matrix.")
@data_options.output_options()
def command(data: str, top: int | None, plot: str | None, report: str | None, **options: Any) -> Answer:
    """Enclose every eigenvalue of the Gram matrix of DATA.

    DATA is a CSV, TSV, xlsx, ARFF, .npy, .npz or LIBSVM file with one example a row, or - for standard input.
    """
    from symbounds.gram.spectrum import spectrum
    from symbounds.render.documents import write_report
    from symbounds.render.plots import data as data_plots
    from symbounds.render.views.spectra import spectrum_blocks, spectrum_document

    with data_options.showing_progress():
        result = spectrum(data, **options)
    if plot:
        data_plots.save(data_plots.spectrum_figure(result), plot)
    if report:
        write_report(spectrum_document(result, top), report)
    blocks = spectrum_blocks(result, top, hint="--top K lists more, and --json lists all.")
    return Answer(lambda: result.to_json(top=top), lambda: show(blocks))
