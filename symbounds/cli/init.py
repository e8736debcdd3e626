"""`symbounds init`"""

import shlex

import click

from symbounds.cli.framework import Answer, show, subcommand


@subcommand("symbounds init", "symbounds init my-paper.toml")
@click.argument("file", default="claims.toml")
def command(file: str) -> Answer:
    """Write a commented claims file to start from. FILE defaults to claims.toml, and is never overwritten."""
    from symbounds.ledger.starter import write_starter
    from symbounds.render.documents.model import Paragraph

    path = str(write_starter(file))
    advice = f"Wrote {path}. Check it with: symbounds audit {shlex.quote(path)}"
    return Answer(lambda: {"status": "ok", "file": path}, lambda: show([Paragraph(advice, wrap=False)]))
