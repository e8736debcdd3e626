"""Terms with parameters, and putting them in the place of unknown functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.rules import size
from symbounds.kernel.sorts import OUTCOME, VECTOR, IllSorted, sort_of_name
from symbounds.kernel.terms import (
    ORIGIN,
    ZERO,
    Term,
    add,
    call,
    fresh_name,
    scoped,
    substitute,
    subterms,
    var,
)


class Lambda(NamedTuple):
    parameters: tuple[str, ...]
    body: Term

    @property
    def variables(self) -> frozenset[str]:
        return self.body.variables.difference(self.parameters)

    def at(self, arguments: Sequence[Term]) -> Term:
        """The value, which is defined only where each argument is, even one that the body ignores."""
        if not len(arguments) == len(self.parameters) == len(set(self.parameters)):
            raise IllSorted("a function has the wrong number of arguments")
        if [sort_of_name(name) for name in self.parameters] != [argument.sort for argument in arguments]:
            raise IllSorted("a function has arguments of the wrong sort")
        evaluated = set(subterms(self.body, bodies=False))
        zero = ORIGIN if self.body.sort == VECTOR else ZERO
        ignored = [a for name, a in zip(self.parameters, arguments) if a.args and var(name) not in evaluated]
        value = substitute(self.body, dict(zip(self.parameters, arguments)))
        return add(value, *[zero * size(argument) for argument in ignored])


def specialized(term: Term, values: Mapping[str, Term], functions: Mapping[str, Lambda]) -> Term:
    """Replace free variables and unknown functions all at once, renaming whatever would capture."""
    if term.op == "var":
        return substitute(term, values)
    if term.op == "family":
        return Term("family", (), _source(functions[term.data])) if term.data in functions else term
    if term.op in BINDERS:
        return _specialized_binder(term, values, functions)
    args = tuple([specialized(arg, values, functions) for arg in term.args])
    if term.op != "entry" or term.data not in functions:
        return Term(term.op, args, term.data)
    if functions[term.data].body.sort != term.sort:
        raise IllSorted("a function has values of the wrong sort")
    return functions[term.data].at(args)


def _specialized_binder(term: Term, values: Mapping[str, Term], functions: Mapping[str, Lambda]) -> Term:
    free = frozenset().union(*[part.variables for part in scoped(term)]) - {term.data}
    incoming = [values.get(name, var(name)).variables for name in free]
    name = fresh_name(term.data, frozenset().union(*incoming, *[f.variables for f in functions.values()]))
    body, *guards = [specialized(part, {**values, term.data: var(name)}, functions) for part in scoped(term)]
    if term.op == "exists":  # it would be true for nothing if a replacement were undefined
        return call("=", size(body), size(body))
    low, high = [specialized(end, values, functions) for end in term.args[1:3]]
    return Term(term.op, (body, low, high, *guards), name)


def _source(function: Lambda) -> str:
    """The family Y of a function (w, i) -> g(i, Y(w, i)). Its members are independent if Y's are."""
    parameters, parts = function.parameters, list(subterms(function.body))
    random = {p for p in parts if p.op == "entry" and parameters and p.args[0] is var(parameters[0])}
    is_plain = len(set(parameters)) == len(parameters) and not any(
        part.op in BINDERS and part.data in parameters for part in parts
    )
    if len(random) == 1 and is_plain and sort_of_name(parameters[0]) == OUTCOME:
        (entry,) = random
        if entry.args == tuple(map(var, parameters)):
            return entry.data
    raise IllSorted("an independent family is replaced by one that may not be")
