"""Flags and arguments that several commands take."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from symbounds.cli.paths import OUTPUT
from symbounds.errors import InputError, check_timeout

F = TypeVar("F", bound=Callable[..., Any])


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def assignments(texts: Iterable[str]) -> dict[str, str]:
    """`NAME=VALUE` arguments by name."""
    values: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name or not value:
            raise InputError(
                f"Expected NAME=VALUE, not '{text[:80]}'. Put a formula in quotes, and no spaces around '='."
            )
        if name in values:
            raise InputError(f"'{name}' is given twice.")
        values[name] = value
    return values


def bound_inputs(values: dict[str, str]) -> dict[str, Any]:
    """A bound's inputs, with each `@file` opened once for the whole command."""
    from symbounds.readers.lists import ListFile

    return {name: ListFile(value[1:]) if value.startswith("@") else value for name, value in values.items()}


def digits_option(default: int = 30) -> Callable[[F], F]:
    return click.option(
        "--digits", type=int, default=default, show_default=True, metavar="N", help="Significant digits."
    )


def output_option(*names: str, help: str, kind: Callable[[str], object] = str) -> Callable[[F], F]:
    """A file to write, which is checked before the work starts. `kind` refuses a wrong suffix."""

    def single(context: click.Context, option: click.Parameter, paths: tuple[str, ...]) -> str | None:
        if len(paths) > 1:
            raise InputError(f"{option.opts[0]} is given twice. It writes one file a run.")
        for path in paths:
            kind(path)
        return paths[0] if paths else None

    return click.option(*names, type=OUTPUT, metavar="FILE", multiple=True, callback=single, help=help)


def report_option() -> Callable[[F], F]:
    def kind(path: str) -> str:
        from symbounds.render.documents import report_format

        return report_format(path)

    return output_option("--report", kind=kind, help="Write a report as .html, .md or .tex.")


def explain_option() -> Callable[[F], F]:
    return click.option("--explain", is_flag=True, help="Print the argument in a few lines.")


def timeout_option(default: float, help: str = "Answer 'unknown' after this long.") -> Callable[[F], F]:
    def positive(context: click.Context, option: click.Parameter, seconds: float) -> float:
        return check_timeout(seconds, "--timeout")

    return click.option(
        "--timeout",
        type=float,
        default=default,
        show_default=True,
        metavar="SECONDS",
        callback=positive,
        help=help,
    )


def log_base_option() -> Callable[[F], F]:
    return click.option("--log-base", metavar="BASE", help="The base of a bare log, such as 2 or e.")


def names_option(flag: str, keyword: str, help: str) -> Callable[[F], F]:
    def split(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[str]:
        return [name.strip() for text in texts for name in text.split(",")]

    return click.option(flag, keyword, multiple=True, metavar="NAME", callback=split, help=help)


def unknown_options() -> Callable[[F], F]:
    """Passes `functions`, `vectors`, `random` and `independent`, as the Python functions take them."""
    return together(
        names_option(
            "--function", "functions", "Declare an unknown function, as in f(x) or a(i). Repeatable."
        ),
        names_option(
            "--vector", "vectors", "Declare a vector, or a function with vector values. Repeatable."
        ),
        names_option("--random", "random", "Declare a random variable, or a family X(i). Repeatable."),
        click.option(
            "--independent",
            multiple=True,
            metavar="X,Y",
            callback=lambda context, option, texts: [text.split(",") for text in texts],
            help="Declare one group of mutually independent variables or families. Repeatable.",
        ),
    )


def claim_options() -> Callable[[F], F]:
    """Passes `given`, `integers`, `let` and `log_base`, as the Python functions take them."""
    return together(
        click.option("--given", multiple=True, metavar="HYPOTHESIS", help="Assume a relation. Repeatable."),
        names_option("--int", "integers", "Restrict a variable to the integers. Repeatable."),
        click.option(
            "--let",
            multiple=True,
            metavar="NAME=FORMULA",
            callback=lambda context, option, texts: assignments(texts),
            help="Define a name, or a function such as 'f(x)=x^2'. Repeatable.",
        ),
        log_base_option(),
    )
