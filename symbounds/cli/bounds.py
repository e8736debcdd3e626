"""`symbounds bounds`."""

import click

from symbounds.cli.framework import Answer, show, subcommand


@subcommand("symbounds bounds", "symbounds bounds wsss99.thm5.2")
@click.argument("name", required=False)
def command(name: str | None) -> Answer:
    """List the catalogue of bounds, or show one: its formula, inputs, hypotheses and source."""
    from symbounds.catalogue import bound, registry
    from symbounds.render.views.bounds import bound_blocks, catalogue_blocks

    entries = [bound(each) for each in (registry.theorems() if name is None else [name])]
    blocks = catalogue_blocks(entries) if name is None else bound_blocks(entries[0], with_latex=True)
    return Answer(lambda: {"bounds": [entry.to_json() for entry in entries]}, lambda: show(blocks))
