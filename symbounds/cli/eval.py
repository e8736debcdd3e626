"""`symbounds eval`."""

import io
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from symbounds import files, syntax
from symbounds.bounds.formulas import value_of
from symbounds.cli import paths
from symbounds.cli.framework import Answer, show, subcommand
from symbounds.cli.options import (
    assignments,
    bound_inputs,
    claim_options,
    digits_option,
    output_option,
    timeout_option,
)
from symbounds.cli.progress import progress
from symbounds.errors import InputError
from symbounds.numeric import check_digits
from symbounds.numeric.evaluation import calculate
from symbounds.numeric.sweeps import Row, Sweep, sweep_values
from symbounds.render.documents.model import Paragraph


class _Function(NamedTuple):
    """A formula or a bound, with every input fixed but those that `evaluate` is given."""

    title: str
    evaluate: Callable[[dict[str, str]], Any]


@subcommand(
    'symbounds eval "2*ln(2)*c^2*C^2" c=1.86 C=6 --digits 50',
    "symbounds eval wsss99.thm4.4 m=10^6 U=10 delta=0.05",
    "symbounds eval wsss99.thm4.4 m=10^3..10^8 U=10 delta=0.05 --geometric --csv errors.csv",
)
@click.argument("formula", metavar="FORMULA-or-BOUND")
@click.argument("inputs", nargs=-1, type=paths.ASSIGNMENT, metavar="[NAME=VALUE]...")
@digits_option()
@click.option("--as-printed", is_flag=True, help="Show a bound's raw formula even where a hypothesis fails.")
@claim_options()
@timeout_option(30)
@click.option("--sweep", metavar="NAME=A,B,...", help="Tabulate over these values. NAME=FROM..TO is a range.")
@click.option("--points", type=int, metavar="N", help="How many values to take from a range.")
@click.option("--geometric", is_flag=True, help="Space a range by equal ratios, not equal steps.")
@output_option("--csv", "csv_path", help="Write a sweep as CSV; - is standard output.")
def command(
    formula: str,
    inputs: tuple[str, ...],
    sweep: str | None,
    points: int | None,
    geometric: bool,
    csv_path: str | None,
    **options: Any,
) -> object:
    """Evaluate a formula, or a bound that `symbounds bounds` lists, with certified digits.

    A VALUE is any formula without variables. A list is comma-separated, or @FILE. A range FROM..TO as one
    VALUE makes a table. With --given or --int, a formula is a bound whose hypotheses are checked first.
    """
    check_digits(options["digits"])
    values = assignments([*inputs, *filter(None, [sweep])])
    swept = {name for name, value in values.items() if _is_sweep(value)}
    swept.update(assignments(filter(None, [sweep])))
    fixed = {name: value for name, value in values.items() if name not in swept}
    function = _function(formula, fixed, **options)
    if not swept:
        if points is not None or geometric or csv_path:
            raise InputError("--points, --geometric and --csv need a sweep, such as m=10..1000.")
        with progress("Evaluating"):
            return function.evaluate({})
    name, *others = sorted(swept)
    if others:
        raise InputError(f"Only one input can be swept, not both '{name}' and '{others[0]}'.")
    title = f"{function.title}  at {', '.join(map(' = '.join, fixed.items()))}" if fixed else function.title
    rows = _rows(function, name, sweep_values(values[name], points=points, geometric=geometric))
    table = Sweep(title, name, rows)
    return table if csv_path is None else _as_csv(table, csv_path)


def _function(
    formula: str, fixed: dict[str, str], *, digits: int, as_printed: bool, timeout: float, **own: Any
) -> _Function:
    is_named = _names_a_bound(formula) and formula.strip() not in {*own["let"], *fixed}
    if not (is_named or own["given"] or own["integers"]):
        if as_printed:
            raise InputError("--as-printed applies to a bound, not to a formula without hypotheses.")
        names = syntax.vocabulary(own["let"], own["log_base"])
        term = syntax.as_term(formula, names)
        title = syntax.show(term)
        return _Function(title, lambda more: calculate(term, fixed | more, names, digits, timeout, value_of))
    from symbounds.catalogue import Bound, bound

    if is_named and any(own.values()):
        raise InputError("--given, --int, --let and --log-base apply to formulas, not to a named bound.")
    entry = bound(formula) if is_named else Bound(formula, **own)
    inputs = bound_inputs(fixed)
    return _Function(
        entry.name,
        lambda more: entry.evaluate(inputs | more, digits=digits, as_printed=as_printed, timeout=timeout),
    )


def _names_a_bound(text: str) -> bool:
    if not set(text).isdisjoint("(+*/^"):  # plainly a formula, so the catalogue need not load
        return False
    from symbounds.catalogue import is_bound_name

    return is_bound_name(text)


def _rows(function: _Function, name: str, values: list[str]) -> tuple[Row, ...]:
    rows = []
    with progress(f"Sweeping {name}", len(values)) as done:
        for value in values:
            result = function.evaluate({name: value})
            rows.append(Row(value, result.status, result.value, result.reason))
            done(len(rows))
    return tuple(rows)


def _as_csv(sweep: Sweep, path: str) -> Answer:
    import csv

    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow([sweep.name, "status", "value", "lower", "upper"])
    for row in sweep.rows:
        ends = row.value.to_json().values() if row.value else ("", "")
        writer.writerow([row.input, row.status, row.value or "", *ends])
    if path == "-" or files.is_standard_output(path):
        return Answer(sweep.to_json, lambda: print(output.getvalue(), end=""))
    files.write_whole(path, output.getvalue())
    return Answer(
        sweep.to_json, lambda: show([Paragraph(f"Wrote {len(sweep.rows)} rows to {path}.", wrap=False)])
    )


def _is_sweep(value: str) -> bool:
    """Whether it is FROM..TO. The range of a sum stands inside brackets."""
    before, dots, _ = value.partition("..")
    return bool(dots) and not value.startswith("@") and before.count("(") == before.count(")")
