"""A user's definitions, read in the order in which they depend on each other."""

import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from symbounds.errors import InputError
from symbounds.kernel.sorts import unmarked
from symbounds.kernel.terms import ONE, ZERO, Term
from symbounds.syntax.convert import Formula, as_name, as_term
from symbounds.syntax.names import BUILT_IN, Declarations, Definition, Vocabulary
from symbounds.syntax.printer import show
from symbounds.syntax.spellings import Spellings
from symbounds.syntax.tokens import tokenize


class _Placeholders(dict[str, Definition]):
    """Stands for definitions that are not read yet, so that the reader itself shows which a formula uses."""

    asked: list[str]

    def __getitem__(self, name: str) -> Definition:
        definition = super().__getitem__(name)
        self.asked.append(name)
        return definition


def vocabulary(
    let: Mapping[str, Formula] = {},
    log_base: Formula | None = None,
    sequences: Iterable[str] = (),
    base: Vocabulary | None = None,
    declared: Declarations | None = None,
) -> Vocabulary:
    """`base` extended by `let`, whose keys are `name` or `name(a, b)`, in any order."""
    base = base or BUILT_IN
    if not isinstance(let, Mapping):
        raise InputError("Definitions map names to formulas, as in {'f(x)': 'x^2'}.")
    sequence_names = frozenset(map(as_name, sequences))
    declared = declared or base.declared
    for name in sorted(declared.unknowns & (sequence_names | base.sequences)):
        raise InputError(f"'{name}' is a sequence, and cannot be declared as something else too.")
    written: dict[str, tuple[tuple[str, ...], Formula]] = {}
    spellings = Spellings(base.spellings)
    for head, formula in let.items():
        name, parameters = _read_head(head)
        spellings.note(name, str(head).partition("(")[0].strip())
        if name in written or name in sequence_names:
            raise InputError(f"'{name}' is defined twice.")
        if declared.has_unknown(name):
            raise InputError(f"'{name}' is both declared as an unknown and defined.")
        written[name] = tuple(map(declared.marked, parameters)), formula

    definitions: dict[str, Definition] = {}
    extended = Vocabulary(
        base.log_base if log_base is None else _read_log_base(log_base),
        ChainMap(definitions, base.definitions),  # type: ignore[arg-type]
        base.sequences | sequence_names,
        spellings,
        declared,
    )
    placeholders = _Placeholders({name: Definition(head[0], ONE) for name, head in written.items()})
    trial = replace(extended, definitions=ChainMap(placeholders, base.definitions))  # type: ignore[arg-type]
    name = ""
    try:
        uses: dict[str, list[str]] = {}
        for name, (parameters, formula) in written.items():
            placeholders.asked = uses[name] = []
            if declared.vectors and isinstance(formula, str):  # a placeholder would have to guess its sort
                words = {token.text for token in tokenize(formula)} - set(map(unmarked, parameters))
                uses[name] += sorted(words.intersection(written))
            else:
                as_term(formula, trial, bound=parameters)
        for name in TopologicalSorter(uses).static_order():
            parameters, formula = written[name]
            random = frozenset([p for p in parameters if unmarked(p) in declared.random])
            definitions[name] = Definition(parameters, as_term(formula, extended, bound=parameters), random)
    except CycleError as cycle:
        raise InputError(f"The definitions are circular: {' uses '.join(reversed(cycle.args[1]))}.") from None
    except InputError as error:
        raise InputError(f"In the definition of '{name}': {error}") from None
    return extended


def _read_head(head: Formula) -> tuple[str, tuple[str, ...]]:
    if getattr(head, "is_Symbol", False):
        return as_name(head), ()
    head = str(head)
    match = re.fullmatch(r"([^()]+)(?:\(([^()]+)\)\s*)?", head)
    if match is None:
        raise InputError(f"Cannot define {head!r}: write a name, or a name with parameters such as f(x, y).")
    parameters = tuple(map(as_name, match[2].split(","))) if match[2] else ()
    if len(set(parameters)) < len(parameters):
        raise InputError(f"A parameter is repeated in {head!r}.")
    return as_name(match[1], dotted=True), parameters


def _read_log_base(value: Formula) -> Term:
    base = as_term(value)
    if base.variables or base in (ZERO, ONE) or base.op == "neg":
        raise InputError(f"The base of log must be e or a positive number other than 1, not {show(base)}.")
    return base
