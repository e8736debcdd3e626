"""What a name in a formula can mean: a constant, a built-in function, a definition or a sequence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symbounds.errors import InputError, option, suggestion
from symbounds.kernel.limits import MAX_TERM_DEPTH, TooLarge
from symbounds.kernel.sorts import VECTOR
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ARITY, ORIGIN, PI, ZERO, E, Term, call, num, substitute, subterms, var
from symbounds.syntax.notation import NOTATION, UNRESERVED, usage
from symbounds.syntax.spellings import Spellings

MAX_EXPANDED_SIZE = 200_000
MAX_EXPANDED_LENGTH = 2_000_000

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

    def applied(self, name: str, arguments: list[Term]) -> Term:
        if len(arguments) != len(self.parameters):
            raise InputError(f"'{name}' is used as {name}({', '.join(self.parameters)}).")
        return instantiate(self.body, dict(zip(self.parameters, arguments)))


class Declarations(NamedTuple):
    """What the user says that names are. A name may be in several of these."""

    functions: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    integers: frozenset[str] = frozenset()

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
        if other := OTHER_SPELLINGS.get(name.lower()):
            product = "" if other in USAGE else f" For a product, write {name}*(...)."
            return f"Unknown function '{name}'. Did you mean '{other}'?{product}"
        hint = (
            suggestion(name, [*USAGE, *sorted(UNRESERVED), *self.definitions, *self.sequences])
            if len(name) > 1
            else ""
        )
        return f"Unknown function '{name}'.{hint or f' For a product, write {name}*(...).'}"


BUILT_IN = Vocabulary()


def as_vector(term: Term) -> Term:
    """0 is also the zero vector."""
    return ORIGIN if term is ZERO else term


def alike(terms: list[Term]) -> list[Term]:
    """Terms that are added or compared, so that among vectors 0 is one."""
    return list(map(as_vector, terms)) if any(term.sort == VECTOR for term in terms) else terms


def is_infinite(term: Term) -> bool:
    """Whether this is what people write for an infinite end."""
    return is_infinite(term.args[0]) if term.op == "neg" else term.op == "var" and term.data in INFINITIES


def refuse_infinite_sides(conclusions: Iterable[Relation]) -> None:
    """With `oo` for a variable, `1/x < oo` would be refuted. But `inf <= x` is about an infimum."""
    for left, op, right in conclusions:
        lesser, greater = (left, right) if op.startswith("<") else (right, left)
        ends = [side for side in (lesser, greater) if is_infinite(side)]
        if any(end is not var("inf") for end in ends) or greater in ends and op in ("<", ">"):
            raise InputError("Values are real numbers, so a claim cannot compare one with infinity.")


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
