"""`symbounds audit`"""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from symbounds import files
from symbounds.cli import paths
from symbounds.cli.framework import DONE, FAILED, Answer, show, subcommand
from symbounds.cli.options import report_option
from symbounds.cli.progress import progress
from symbounds.errors import InputError

if TYPE_CHECKING:
    from symbounds.ledger import Audit
    from symbounds.render.documents.model import Block


@subcommand(
    "symbounds audit paper.tex",
    "symbounds audit paper.tex --only paper.tex:41 --explain",
    "symbounds audit",
    "symbounds audit wsss99 --all",
    "symbounds audit ep99 --only factor-5 --explain",
    "symbounds audit my-paper.toml --report audit.html",
)
@click.argument(
    "sources", nargs=-1, type=paths.CLAIMS, metavar="[FILE.tex | FILE.toml | wsss99 | ep99 | improved]..."
)
@click.option("--all", "in_full", is_flag=True, help="List every claim, and not only the first screen.")
@click.option("--search", is_flag=True, help="Ignore the kept certificates, and find them again.")
@click.option(
    "--only",
    multiple=True,
    metavar="ID",
    help="Check this claim and those it uses, or the display at FILE:LINE. Repeatable.",
)
@click.option("--root", metavar="FOLDER", help="A manuscript opens nothing outside this.  [default: its own]")
@click.option("--explain", is_flag=True, help="Print each proof as well, and each statement in full.")
@click.option("--quiet", is_flag=True, help="Print only what is not as expected, and the summary line.")
@report_option()
@click.option("--timeout", type=float, metavar="SECONDS", help="Search each claim for this long.")
@click.option("--jobs", type=int, metavar="N", help="Searches to run at once.  [default: one a core]")
def command(
    sources: tuple[str, ...],
    in_full: bool,
    search: bool,
    only: tuple[str, ...],
    root: str | None,
    explain: bool,
    quiet: bool,
    report: str | None,
    timeout: float | None,
    jobs: int | None,
) -> Answer:
    """Check the displays of a LaTeX manuscript, or the claims of a claims file or of the bundled papers.

    The exit code is 1 if a link marked `check` is not proved, or a verdict is not the one that its file
    expects, and otherwise 0.
    """
    from symbounds.ledger import audit

    with progress("Auditing", 1) as share:
        result = audit(
            *sources,
            search=search,
            only=only,
            timeout=timeout,
            jobs=jobs,
            root=root,
            progress=lambda done, total: share(done / total),
        )
    if report is not None:
        with progress("Writing the report"):
            _write_report(result, report)
    blocks = _blocks(result, in_full=in_full or bool(only), explain=explain, quiet=quiet)
    return Answer(result.to_json, lambda: show(blocks), DONE if result.ok else FAILED)


def _blocks(result: Audit, *, in_full: bool, explain: bool, quiet: bool) -> Iterator[Block]:
    from symbounds.ledger.manuscripts.results import ManuscriptAudit
    from symbounds.render.views.audit_listing import listing_blocks
    from symbounds.render.views.audits import first_screen
    from symbounds.render.views.manuscripts import terminal_blocks

    if isinstance(result, ManuscriptAudit):
        return terminal_blocks(result, in_full=in_full, explain=explain, quiet=quiet)
    is_listing = in_full or explain or quiet
    return listing_blocks(result, explain=explain, quiet=quiet) if is_listing else first_screen(result)


def _write_report(result: Audit, report: str) -> None:
    from symbounds.ledger.manuscripts.results import ManuscriptAudit
    from symbounds.render.documents import report_format, write_report
    from symbounds.render.views.audit_report import audit_document
    from symbounds.render.views.manuscripts import manuscript_document

    if not isinstance(result, ManuscriptAudit):
        return write_report(audit_document(result), report)
    # Only now is it known which files the manuscript reads. It may include an earlier report, though.
    sources = [paper.root / file for paper in result.papers for file in paper.files]
    if os.path.exists(report) and any(os.path.samefile(report, source) for source in sources):
        try:
            with files.guarded([report], [], force=False):
                pass
        except InputError:
            raise InputError(f"Cannot write '{report}': it is a source of the manuscript.") from None
    return write_report(manuscript_document(result, report_format(report)), report)
