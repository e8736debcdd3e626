"""`symbounds audit`"""

import click

from symbounds.cli import paths
from symbounds.cli.framework import DONE, FAILED, Answer, show, subcommand
from symbounds.cli.options import report_option
from symbounds.cli.progress import progress


@subcommand(
    "symbounds audit",
    "symbounds audit wsss99 --all",
    "symbounds audit ep99 --only factor-5 --explain",
    "symbounds audit my-paper.toml --report audit.html",
)
@click.argument("sources", nargs=-1, type=paths.CLAIMS, metavar="[wsss99 | ep99 | improved | FILE.toml]...")
@click.option("--all", "in_full", is_flag=True, help="List every claim, and not only the first screen.")
@click.option("--search", is_flag=True, help="Ignore the kept certificates, and find them again.")
@click.option("--only", multiple=True, metavar="ID", help="Check this claim and those it uses. Repeatable.")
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
    explain: bool,
    quiet: bool,
    report: str | None,
    timeout: float | None,
    jobs: int | None,
) -> Answer:
    """Check every claim of a paper: both bundled papers, or the ledgers and claims files named.

    The exit code is 0 if each verdict is the one that its file expects, and 1 if not.
    """
    from symbounds.ledger import audit
    from symbounds.render.documents import write_report
    from symbounds.render.views.audit_listing import listing_blocks
    from symbounds.render.views.audits import first_screen

    with progress("Auditing", 1) as share:
        result = audit(
            *sources,
            search=search,
            only=only,
            timeout=timeout,
            jobs=jobs,
            progress=lambda done, total: share(done / total),
        )
    if report is not None:
        from symbounds.render.views.audit_report import audit_document

        with progress("Writing the report"):
            write_report(audit_document(result), report)
    is_listing = in_full or only or explain or quiet
    blocks = listing_blocks(result, explain=explain, quiet=quiet) if is_listing else first_screen(result)
    return Answer(result.to_json, lambda: show(blocks), DONE if result.ok else FAILED)
