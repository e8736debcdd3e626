"""Terms: formulas exactly as written. Nothing is simplified, so no domain is ever lost."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from threading import RLock
from typing import Any
from weakref import WeakValueDictionary
from zlib import crc32

from flint import fmpq

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.limits import MAX_TERM_DEPTH, MAX_TERM_SIZE, TooLarge, check_time
from symbounds.kernel.signatures import sort_of
from symbounds.kernel.sorts import IllSorted, Sort

# "entry" is the value of the unknown function that `data` names, and "family" is that function's name alone.
# "origin" is the zero vector. functions/table.py enters the other operations.
ARITY = dict.fromkeys(("num", "var", "e", "pi", "origin", "infinity", "family"), 0)
_MAY_TAKE_MORE = ("add", "mul", "entry", "independent", "all", "all_integers")
_CLOSED = frozenset[str]()
NAMED = ("var", "entry", "family", *BINDERS)


@lru_cache(maxsize=1024)
def _label(op: str, data: str | None) -> int:
    return crc32(f"{op} {data}".encode(errors="replace"))


def takes(op: str, count: int) -> bool:
    return count == ARITY.get(op) or op in _MAY_TAKE_MORE and count > ARITY[op]


class Term:
    """An immutable node. Equal terms are one object, so `is` compares them."""

    __slots__ = ("__weakref__", "args", "data", "depth", "digest", "op", "size", "sort", "variables")
    _interned: WeakValueDictionary[Any, Term] = WeakValueDictionary()
    _interning = RLock()  # a weak dictionary's setdefault is not atomic

    op: str
    args: tuple[Term, ...]
    data: Any  # an fmpq for "num", a name for NAMED, otherwise None
    variables: frozenset[str]  # the free ones
    sort: Sort
    depth: int
    size: int
    digest: int  # the same in every run, for a repeatable order

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        key = (op, args, (data.p, data.q) if op == "num" else data)
        term = cls._interned.get(key)
        if term is not None:
            return term
        if not takes(op, len(args)):
            raise ValueError(f"'{op}' does not take {len(args)} arguments")
        check_time()  # nearly all long work makes terms
        term = object.__new__(cls)
        term.op, term.args, term.data = op, args, data
        term.sort = sort_of(op, args, data)
        depth, size = 0, data.height_bits() // 128 if op == "num" else len(data or "") // 32
        digests: list[object] = [key[2] if op == "num" else _label(op, data)]
        free = frozenset([data]) if op == "var" else _CLOSED
        for place, arg in enumerate(args):
            names = arg.variables - {data} if op in BINDERS and place not in (1, 2) else arg.variables
            depth, size = arg.depth if arg.depth > depth else depth, size + arg.size
            if not names <= free:
                free = names | free if free else names
            digests.append(arg.digest)
        term.depth, term.size, term.digest, term.variables = depth + 1, size + 1, hash(tuple(digests)), free
        if term.depth > MAX_TERM_DEPTH:
            raise TooLarge(f"a formula is nested more than {MAX_TERM_DEPTH} deep")
        if term.size > MAX_TERM_SIZE:
            raise TooLarge("a formula is too large")
        with cls._interning:
            return cls._interned.setdefault(key, term)

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.data)

    def __repr__(self) -> str:
        parts = [str(self.data)] * (self.data is not None) + [repr(arg) for arg in self.args]
        return parts[0] if self.op in ("num", "var") else f"{self.op}({', '.join(parts)})"

    def __add__(self, other: Term | int) -> Term:
        return add(self, _lift(other))

    def __radd__(self, other: int) -> Term:
        return add(num(other), self)

    def __sub__(self, other: Term | int) -> Term:
        return add(self, -_lift(other))

    def __rsub__(self, other: int) -> Term:
        return add(num(other), -self)

    def __mul__(self, other: Term | int) -> Term:
        return mul(self, _lift(other))

    def __rmul__(self, other: int) -> Term:
        return mul(num(other), self)

    def __truediv__(self, other: Term | int) -> Term:
        return mul(self, call("inv", _lift(other)))

    def __rtruediv__(self, other: int) -> Term:
        return mul(num(other), call("inv", self))

    def __pow__(self, other: Term | int) -> Term:
        return call("pow", self, _lift(other))

    def __neg__(self) -> Term:
        return call("neg", self)


def num(value: Any, denominator: int = 1) -> Term:
    """An exact number, from an int, fmpz or fmpq."""
    return Term("num", (), fmpq(value) if denominator == 1 else fmpq(value) / denominator)


def var(name: str) -> Term:
    return Term("var", (), name)


def call(op: str, *args: Term) -> Term:
    return Term(op, args)


def add(*args: Term) -> Term:
    return Term("add", args) if len(args) > 1 else args[0] if args else ZERO


def mul(*args: Term) -> Term:
    return Term("mul", args) if len(args) > 1 else args[0] if args else ONE


def _lift(value: Term | int) -> Term:
    return value if isinstance(value, Term) else num(value)


ZERO, ONE, E, PI = num(0), num(1), Term("e"), Term("pi")
ORIGIN, INFINITY = Term("origin"), Term("infinity")


def subterms(*roots: Term, bodies: bool = True, known: Container[Term] = ()) -> Iterator[Term]:
    """Each distinct subterm once, arguments first. `bodies=False` enters only the ends of a binder.

    A term that is `known` is left out, and is not entered.
    """
    found: dict[Term, None] = {}
    _collect(roots, bodies, known, found)
    return iter(found)


def _collect(terms: Iterable[Term], bodies: bool, known: Container[Term], found: dict[Term, None]) -> None:
    for term in terms:
        if term not in found and term not in known:
            if term.args:
                _collect(
                    term.args if bodies or term.op not in BINDERS else term.args[1:3], bodies, known, found
                )
            found[term] = None


def scoped(binder: Term) -> tuple[Term, ...]:
    """The arguments in which a binder's name is bound: its body and its guards."""
    return binder.args[0], *binder.args[3:]


def renamed(binder: Term, name: str) -> Term:
    """The binder with another name, which must not be free in it."""
    body, *guards = [substitute(part, {binder.data: var(name)}) for part in scoped(binder)]
    return Term(binder.op, (body, *binder.args[1:3], *guards), name)


def fresh_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables all at once, renaming an index that would capture one."""
    done: dict[Term, Term] = {}

    def walk(node: Term) -> Term:
        if node.variables.isdisjoint(values):
            return node
        if node not in done:
            if node.op == "var":
                done[node] = values[node.data]
                if done[node].sort != node.sort:
                    raise IllSorted(f"a {node.sort} is replaced by a {done[node].sort}")
            elif node.op in BINDERS:
                free = frozenset().union(*[part.variables for part in scoped(node)]) - {node.data}
                outer = {name: values.get(name, var(name)) for name in free}
                index = fresh_name(node.data, {n for value in outer.values() for n in value.variables})
                body, *guards = [substitute(part, {**outer, node.data: var(index)}) for part in scoped(node)]
                done[node] = Term(node.op, (body, *map(walk, node.args[1:3]), *guards), index)
            else:
                done[node] = Term(node.op, tuple([walk(arg) for arg in node.args]), node.data)
        return done[node]

    return walk(term)
