"""What a name in a formula can mean: a constant, a built-in function, a definition or a sequence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import NamedTuple

from symbounds.errors import InputError, option, suggestion
from symbounds.kernel.limits import MAX_TERM_DEPTH, TooLarge
from symbounds.kernel.sorts import OUTCOME, VECTOR, marked, sort_of_name, unmarked
from symbounds.kernel.terms import ARITY, ORIGIN, PI, ZERO, E, Term, call, num, substitute, subterms, var
from symbounds.syntax.advice import DERIVATIVES, declare, outside_language
from symbounds.syntax.notation import NOTATION, OPERATOR_WORDS, UNRESERVED, usage
from symbounds.syntax.spellings import Spellings

MAX_EXPANDED_SIZE = 200_000
MAX_EXPANDED_LENGTH = 2_000_000

# Every random variable is read at this outcome, and each expectation binds it anew.
OMEGA = var(marked("w", OUTCOME))
_OTHER_OUTCOME = var(marked("v", OUTCOME))

CONSTANTS = {"e": E, "pi": PI}
INFINITIES = frozenset(("oo", "inf", "Inf", "infty", "infinity", "Infinity"))
ONE_ARGUMENT = tuple(name for name, written in NOTATION.items() if written.reserved and ARITY[name] == 1)
# The names that nothing else may have.
USAGE = {
    **{name: usage(name) for name, written in NOTATION.items() if written.reserved},
    "sum": "sum(term, i, from, to)",
    "prod": "prod(term, i, from, to)",
}
OTHER_SPELLINGS = {other: name for name, written in NOTATION.items() for other in written.elsewhere}


class Definition(NamedTuple):
    parameters: tuple[str, ...]
    body: Term
    random: frozenset[str] = frozenset()  # the parameters that are named like random variables

    def applied(self, name: str, arguments: list[Term]) -> Term:
        usage = f"{name}({', '.join(map(unmarked, self.parameters))})"
        if len(arguments) != len(self.parameters):
            raise InputError(f"'{name}' is used as {usage}.")
        values = {}
        for parameter, argument in zip(self.parameters, arguments):
            values[parameter] = as_vector(argument) if sort_of_name(parameter) == VECTOR else argument
            if values[parameter].sort != sort_of_name(parameter):
                word = unmarked(parameter)
                raise InputError(
                    f"In {usage}, '{word}' is not a vector. Declare it with {declare('vectors', word)}."
                    if argument.sort == VECTOR
                    else f"In {usage}, '{word}' is a vector, but it is given a number."
                )
        random = {parameter for parameter, value in values.items() if OMEGA.data in value.variables}
        if not random:
            return instantiate(self.body, values)
        self._check_averaged(usage, random - self.random)
        # The body's means are to capture the arguments' outcome, so it enters under another name.
        apart = {OMEGA.data: _OTHER_OUTCOME}
        body = instantiate(self.body, {key: substitute(value, apart) for key, value in values.items()})
        return _with_one_outcome(body)

    def _check_averaged(self, usage: str, parameters: set[str]) -> None:
        """With M(t) = E[exp(t*X)], M(Y) may or may not average over Y. With m(t) = E[t], it must."""
        for mean in subterms(self.body):
            inside = mean.args[0].variables if mean.op == "mean" else frozenset[str]()
            if OMEGA.data in inside or not inside.isdisjoint(self.random):
                for word in sorted(map(unmarked, parameters & inside)):
                    raise InputError(
                        f"In {usage}, '{word}' stands in an expectation and is given a random value. "
                        f"If the expectation is over that too, declare it with {declare('random', word)}."
                    )


def _with_one_outcome(root: Term) -> Term:
    done = {_OTHER_OUTCOME: OMEGA}
    for term in subterms(root):
        if term not in done:
            done[term] = Term(term.op, tuple([done[arg] for arg in term.args]), term.data)
    return done[root]


class Declarations(NamedTuple):
    """What the user says that names are. A name may be in several of these."""

    functions: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    integers: frozenset[str] = frozenset()
    independent: tuple[frozenset[str], ...] = ()

    @property
    def unknowns(self) -> frozenset[str]:
        return self.functions | self.vectors | self.random

    def changes_from(self, other: "Declarations") -> frozenset[str]:
        """The names that a formula's terms read differently under the other declarations."""
        integers = (self.integers ^ other.integers) & self.unknowns
        kinds = self.functions ^ other.functions, self.vectors ^ other.vectors, self.random ^ other.random
        return integers.union(*kinds)

    def marked(self, name: str) -> str:
        return marked(name, VECTOR) if name in self.vectors else name

    def has_unknown(self, name: str) -> bool:
        return name in self.functions or name in self.vectors or name in self.random


@dataclass(frozen=True)
class Vocabulary:
    """The names that a formula may use beyond the built-in ones, and the base of a bare `log`."""

    log_base: Term | None = None
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    sequences: frozenset[str] = frozenset()
    # What the formulas of one claim have called things so far. With None, each formula stands alone.
    spellings: Spellings | None = field(default=None, compare=False)
    declared: Declarations = Declarations()

    def is_function(self, name: str) -> bool:
        if name in USAGE or name in self.sequences:
            return True
        return name in self.definitions and bool(self.definitions[name].parameters)

    def leaves_free(self, name: str) -> bool:
        """Whether this is a built-in function's unreserved name, and no definition or sequence has it."""
        return name in UNRESERVED and not self.has(name)

    def has(self, name: str) -> bool:
        return name in self.definitions or name in self.sequences or self.declared.has_unknown(name)

    def unknown(self, name: str, arguments: list[Term], spellings: Spellings) -> Term:
        """A vector, or the value of an unknown function or a random variable."""
        declared = self.declared
        if not arguments and name in declared.functions:
            raise InputError(f"'{name}' is a function, and is used as {name}(...).")
        sorts = spellings.note_signature(name, tuple([None if a is ZERO else a.sort for a in arguments]))
        arguments = [as_vector(part) if sort == VECTOR else part for part, sort in zip(arguments, sorts)]
        arguments = [OMEGA, *arguments] if name in declared.random else arguments
        value = (
            Term("entry", tuple(arguments), declared.marked(name))
            if arguments
            else var(declared.marked(name))
        )
        return call("floor", value) if name in declared.integers and declared.has_unknown(name) else value

    def built_in(self, name: str, arguments: list[Term]) -> Term:
        count = len(arguments)
        if name == "log" and count == 1:
            if self.log_base is None:
                raise InputError(
                    "A bare 'log' needs a declared base. Write ln, log2 or log(x, base), "
                    f"or declare one with {option('log_base', '2')} or {option('log_base', 'e')}. "
                    "A claims file declares it as log_base."
                )
            return logarithm(arguments[0], self.log_base)
        if name in ("min", "max") and count >= 2:
            term = arguments[-1]
            for argument in reversed(arguments[:-1]):
                term = call(name, argument, term)
            return term
        if count != ARITY[name] or name not in NOTATION:
            used_as = USAGE.get(name) or usage(name)
            raise InputError(
                f"'{name}' is used as {used_as}, not with {count} argument{'' if count == 1 else 's'}."
            )
        return call(name, *arguments)

    def apply(self, name: str, arguments: list[Term]) -> Term:
        """`name(arguments)`, for a reserved name, a definition or a sequence."""
        count = len(arguments)
        if name in USAGE:
            return self.built_in(name, arguments)
        if name in self.sequences:
            if count != 1:
                raise InputError(f"The sequence '{name}' takes one index.")
            return Term("entry", tuple(arguments), name)
        if self.is_function(name):
            return self.definitions[name].applied(name, arguments)
        raise InputError(self.unknown_function(name))

    def unknown_function(self, name: str) -> str:
        if reason := outside_language(name):
            return reason
        if name.rstrip("'") != name and self.declared.has_unknown(name.rstrip("'")):
            return DERIVATIVES
        if other := OTHER_SPELLINGS.get(name.lower()):
            product = "" if other in USAGE else f" For a product, write {name}*(...)."
            return f"Unknown function '{name}'. Did you mean '{other}'?{product}"
        known = [*USAGE, *sorted(UNRESERVED | OPERATOR_WORDS), *self.definitions, *self.sequences]
        hint = suggestion(name, [*known, *sorted(self.declared.unknowns)]) if len(name) > 1 else ""
        return (
            f"Unknown function '{name}'.{hint or f' For a product, write {name}*(...).'} "
            f"A claim declares an unknown function with {declare('functions', name)}."
        )


BUILT_IN = Vocabulary()


@cache
def catalogue() -> Mapping[str, Definition]:
    """The catalogue's formulas. They sit above the language and need SymPy, so they load only when named."""
    return import_module("symbounds.catalogue.formulas").callable_formulas()


def as_vector(term: Term) -> Term:
    """0 is also the zero vector."""
    return ORIGIN if term is ZERO else term


def alike(terms: list[Term]) -> list[Term]:
    """Terms that are added or compared, so that among vectors 0 is one."""
    return list(map(as_vector, terms)) if any(term.sort == VECTOR for term in terms) else terms


def is_infinite(term: Term) -> bool:
    """Whether this is what people write for an infinite end."""
    return is_infinite(term.args[0]) if term.op == "neg" else term.op == "var" and term.data in INFINITIES


def logarithm(argument: Term, base: Term) -> Term:
    named = {E: "ln", num(2): "log2", num(10): "log10"}.get(base)
    return call(named, argument) if named else call("log", argument, base)


def instantiate(term: Term, values: Mapping[str, Term]) -> Term:
    changed = {name: value for name, value in values.items() if value is not var(name)}
    try:
        return within_size(substitute(term, changed))
    except TooLarge:
        limits = f"{MAX_EXPANDED_SIZE:,} symbols, or is nested more than {MAX_TERM_DEPTH:,} deep"
        raise InputError(f"Written out in full, the formula exceeds the limit of {limits}.") from None


def within_size(term: Term) -> Term:
    if term.size > MAX_EXPANDED_SIZE:
        raise InputError(
            f"Written out in full, the formula exceeds the limit of {MAX_EXPANDED_SIZE:,} symbols."
        )
    return term


def check_printable(*terms: Term) -> None:
    """Few symbols can still make a vast text, if a definition repeats a long number or name."""
    if 32 * sum(term.size for term in terms) <= MAX_EXPANDED_LENGTH:  # no unit of size counts for more below
        return
    lengths: dict[Term, int] = {}
    for term in subterms(*terms):
        own = term.data.height_bits() // 4 if term.op == "num" else len(term.data or "")
        lengths[term] = 1 + own + sum(lengths[arg] for arg in term.args)
    if sum(lengths[term] for term in terms) > MAX_EXPANDED_LENGTH:
        raise InputError(
            f"Written out in full, the formula exceeds the limit of {MAX_EXPANDED_LENGTH:,} characters."
        )
