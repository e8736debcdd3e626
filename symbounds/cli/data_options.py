"""What the commands on data files share: their flags, and a progress bar that follows the stages."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

from symbounds.cli.options import F, output_option, report_option, together


def layout_options() -> Callable[[F], F]:
    """How to read a table. Each flag is passed as the keyword of its name, as Python takes it."""
    return together(
        click.option(
            "--label", metavar="COLUMN", help="The labels: a name, or a number from 1 (-1 is the last)."
        ),
        click.option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out. Repeatable."),
        click.option(
            "--header/--no-header", default=None, help="Whether the first row holds names, if in doubt."
        ),
        click.option(
            "--index/--no-index", default=None, help="Whether the first column is an index, if in doubt."
        ),
        click.option(
            "--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, if in doubt."
        ),
    )


def kernel_options(names: str = "linear (the default), poly, rbf or precomputed.") -> Callable[[F], F]:
    """The kernel and its parameters, likewise passed as keywords."""
    return together(
        click.option("--kernel", metavar="NAME", help=names),
        click.option("--kernel-gamma", metavar="VALUE", help="For poly and rbf.  [default: 1/features]"),
        click.option("--degree", type=int, metavar="N", help="For poly.  [default: 3]"),
        click.option("--coef0", metavar="VALUE", help="For poly.  [default: 0]"),
        click.option(
            "--max-rank", type=int, metavar="N", help="For large rbf data: more is slower and narrower."
        ),
    )


def output_options() -> Callable[[F], F]:
    """Passes `plot` and `report`."""

    def kind(path: str) -> str:
        from symbounds.render.plots.data import picture_format

        return picture_format(path)

    return together(
        output_option("--plot", kind=kind, help="Draw the result as .png, .svg or .pdf."), report_option()
    )


@contextmanager
def showing_progress() -> Iterator[None]:
    from symbounds.cli.progress import progress
    from symbounds.progress import reported_to

    bars: dict[tuple[str, int | None], Callable[[float], None]] = {}
    with ExitStack() as current:

        def follow(stage: str, done: int, total: int | None) -> None:
            if (stage, total) not in bars:
                current.close()
                bars.clear()
                bars[stage, total] = current.enter_context(progress(stage, total))
            bars[stage, total](done)

        with reported_to(follow):
            yield
