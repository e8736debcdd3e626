"""The types of the arguments that name files. By them, one check guards the outputs of every command."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import click

from symbounds import files


class FileNames(click.types.StringParamType):
    """Text, in which `named` finds the files."""

    def __init__(self, named: Callable[[str], list[files.PathLike]]) -> None:
        self.named = named


def _listed_in(assignment: str) -> list[files.PathLike]:
    value = assignment.partition("=")[2].strip()
    return [value[1:]] if value.startswith("@") else []


OUTPUT = FileNames(lambda text: [] if text == "-" else [text])  # for --csv, - is standard output
DATA = FileNames(lambda text: [] if text == "-" else [text])  # standard input is guarded in any case
CLAIMS = FileNames(lambda text: [text, Path(text, "claims.toml")])
ASSIGNMENT = FileNames(_listed_in)


def guarded(context: click.Context, *, force: bool) -> AbstractContextManager[None]:
    outputs: list[files.PathLike] = []
    inputs: list[files.PathLike] = []
    for param in context.command.params:
        value = context.params.get(param.name or "")
        if isinstance(param.type, FileNames) and value is not None:
            for text in [value] if isinstance(value, str) else value:
                (outputs if param.type is OUTPUT else inputs).extend(param.type.named(text))
    return files.guarded(outputs, inputs, force=force)
