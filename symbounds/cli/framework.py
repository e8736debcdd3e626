"""What every command shares: `--json`, help with examples, exit codes, and formulas that start with `-`."""

import json
import re
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from symbounds import files
from symbounds.cli import paths
from symbounds.cli.commands import COMMANDS
from symbounds.errors import InputError, suggestion

if TYPE_CHECKING:
    from symbounds.render.documents.model import Block

DONE, FAILED, UNKNOWN = 0, 1, 3
_EXIT_CODES = {
    **dict.fromkeys(("ok", "vacuous", "proved", "sharp", "bracketed"), DONE),
    **dict.fromkeys(("optimal", "near-optimal", "achieved", "infimum", "exact", "sufficient"), DONE),
    **dict.fromkeys(("refuted", "rejected", "undefined", "hypothesis-failed"), FAILED),
    **dict.fromkeys(("unreachable", "not-reached"), FAILED),
    "unknown": UNKNOWN,
}
_SETTINGS: dict[str, Any] = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


class Answer(NamedTuple):
    """The two forms of a command's output, of which only one is computed, and its exit code."""

    to_json: Callable[[], dict[str, Any]]
    show: Callable[[], None]
    exit_code: int = DONE


def answer(result: Any, added: dict[str, Any] | None = None, **options: Any) -> Answer:
    """The result's own JSON, view and status. `options` go to the view, and `added` to the JSON as well."""
    from symbounds.render.views.lookup import blocks_of

    more = added or {}
    return Answer(
        lambda: result.to_json() | more,
        lambda: show(blocks_of(result, **more, **options)),
        _EXIT_CODES[getattr(result, "status", "ok")],
    )


def show(blocks: Iterable["Block"]) -> None:
    from symbounds.render.documents import terminal

    terminal.show(blocks)


def subcommand(*examples: str) -> Callable[[Callable[..., object]], click.Command]:
    """Makes a command of a function that returns its result, or an Answer where flags change the output.

    The function's docstring and `examples` are the help.
    """
    return click.command(cls=_Command, examples=examples)


class _Command(click.Command):
    def __init__(self, *, examples: tuple[str, ...], **settings: Any) -> None:
        super().__init__(**settings)
        self.examples = examples
        self.params.append(click.Option(["--json"], is_flag=True, help="Print one JSON object instead."))
        if any(param.type is paths.OUTPUT for param in self.params):
            advice = "Replace a .tex or .md file even if symbounds did not write it."
            self.params.append(click.Option(["--force"], is_flag=True, help=advice))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Moves everything that is not a flag or a flag's value behind `--`, so `-x^2` stays a formula."""
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        by_flag = {flag: option for option in options for flag in option.opts + option.secondary_opts}
        flags, operands, rest = [], [], iter(args)
        for argument in rest:
            flag = argument.partition("=")[0] if argument.startswith("--") else argument
            if argument == "--":
                operands += list(rest)
            elif flag in by_flag:
                flags.append(argument)
                if flag == argument and not by_flag[flag].is_flag:
                    flags.append(_value_of(flag, next(rest, None)))
            elif _looks_like_flag(flag) or "-" + flag in by_flag and len(flag) > 4:
                raise InputError(f"'{ctx.command_path}' has no flag {flag}.{_nearest_flag(flag, by_flag)}")
            else:
                operands.append(argument)
        return super().parse_args(ctx, [*flags, "--", *operands])

    def invoke(self, ctx: click.Context) -> int:
        as_json = ctx.params.pop("json")
        with paths.guarded(ctx, force=ctx.params.pop("force", False)):
            result = super().invoke(ctx)
        output = result if isinstance(result, Answer) else answer(result)
        with files.writing("to standard output"):
            if as_json:
                print(json.dumps(output.to_json(), indent=2, allow_nan=False))
            else:
                output.show()
        return output.exit_code

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples" if len(self.examples) > 1 else "Example"):
            for example in self.examples:
                formatter.write(f"  {example}\n")


def _looks_like_flag(argument: str) -> bool:
    return bool(re.fullmatch(r"--[A-Za-z][\w-]+", argument))


def _value_of(flag: str, argument: str | None) -> str:
    if argument is None or _looks_like_flag(argument):
        raise InputError(f"{flag} needs a value.")
    return argument


def _nearest_flag(flag: str, flags: dict[str, click.Option]) -> str:
    nearest = suggestion(flag.lstrip("-"), [name[2:] for name in flags if name.startswith("--")])
    return nearest.replace(" '", " '--")


class _Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[str, click.Command, list[str]]:
        name, *rest = args
        if name == "help":
            name, rest = (rest[0], ["--help"]) if rest else ctx.exit(_print_help(ctx))
        if name not in COMMANDS:
            hint = suggestion({"prove": "check"}.get(name, name), COMMANDS)
            raise InputError(f"There is no command '{name[:80]}'.{hint or ' See symbounds --help.'}")
        return name, import_module(f"symbounds.cli.{name}").command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))
        with formatter.section("Examples"):
            formatter.write("  symbounds audit\n")
            formatter.write('  symbounds check "ln(1+x) <= x" --given "x > -1"\n')
            formatter.write("  symbounds eval --help\n")


def _print_help(ctx: click.Context) -> int:
    print(ctx.get_help())
    return DONE


@click.group(cls=_Commands, context_settings=_SETTINGS)
@click.version_option(package_name="symbounds", message="symbounds %(version)s")
def _symbounds() -> None:
    """Check, sharpen and evaluate the bounds of learning theory.

    Exit codes: 0 proved or done; 1 refuted, undefined or rejected; 2 bad input; 3 unknown.
    """


def run(arguments: list[str]) -> int:
    if arguments[:1] == ["--json"] and len(arguments) > 1:  # every command has it, so it may come first
        arguments = [arguments[1], "--json", *arguments[2:]]
    try:
        with _symbounds.make_context("symbounds", arguments or ["--help"]) as context:
            return _symbounds.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "symbounds"
        message = error.format_message()
        stop_mark = "" if message[-1] in ".?" else "."
        advice = " Put a formula in quotes." if "extra argument" in message else ""
        raise InputError(f"{message}{stop_mark}{advice} See {path} --help.") from None
