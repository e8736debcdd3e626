"""Fitting a lemma about unknown functions or random variables to others: second-order matching.

The functions are read off first, where the lemma's goal has the shape of a term at hand. With those in place,
its variables are found as for any pattern.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.lambdas import Lambda, specialized
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import OUTCOME, marked, sort_of_name, unmarked
from symbounds.kernel.statements import Fact, Sequent, facts_of
from symbounds.kernel.terms import Term, add, mul, substitute, subterms, var
from symbounds.search.binders.instances import applications
from symbounds.search.binders.matching import MIRRORED, Values, matches
from symbounds.search.forms import replace
from symbounds.search.prove.prover import DEAD_ENDS

Functions = dict[str, Lambda]

_MAX_CHOICES = 6  # of functions
_MAX_PARTIAL = 40  # choices of variables that are kept while more are matched


def fittings(
    lemma: Sequent, goal: Term, facts: Sequence[Fact], context: Context, fixed: Mapping[str, Term]
) -> Iterator[tuple[Values, Functions]]:
    """Values and functions at which a part of the lemma's goal is a part of ours."""
    options: dict[str, dict[Lambda, None]] = {}
    for pattern in sorted(applications(lemma.goal.term), key=lambda part: -part.size):
        for term in applications(goal):
            for name, function in _functions(pattern, term, {}):
                options.setdefault(name, {})[function] = None
    for chosen in islice(product(*options.values()), _MAX_CHOICES):
        functions = dict(zip(options, chosen))
        with suppress(*DEAD_ENDS):
            for values in _variables(lemma, functions, goal, facts, context, fixed)[:2]:
                yield values, functions


def _functions(pattern: Term, term: Term, bound: Mapping[str, str]) -> Iterator[tuple[str, Lambda]]:
    """Functions that may make the pattern the term. `bound` pairs the names of the binders around them."""
    if pattern.sort != term.sort:
        return
    if pattern.op == "entry":
        yield from _applied(pattern, term, bound)
    elif pattern.op in BINDERS:
        if pattern.op == term.op and sort_of_name(pattern.data) == sort_of_name(term.data):
            yield from _functions(pattern.args[0], term.args[0], {**bound, pattern.data: term.data})
    elif pattern.op in ("add", "mul") and len(moving := _moving(pattern, list(bound))) == 1:
        parts = _moving(term, list(bound.values())) if term.op == pattern.op else [term]
        yield from _functions(moving[0], (add if pattern.op == "add" else mul)(*parts), bound)
    elif len(pattern.args) == len(term.args) and term.op in (pattern.op, MIRRORED.get(pattern.op)):
        for inner, target in zip(pattern.args, term.args if term.op == pattern.op else term.args[::-1]):
            yield from _functions(inner, target, bound)


def _moving(term: Term, names: list[str]) -> list[Term]:
    return [arg for arg in term.args if not arg.variables.isdisjoint(names)]


def _applied(pattern: Term, term: Term, bound: Mapping[str, str]) -> Iterator[tuple[str, Lambda]]:
    parameters = [var(marked(f"p_{n}", arg.sort)) for n, arg in enumerate(pattern.args)]
    if all(arg.op == "var" and arg.data in bound for arg in pattern.args):
        choices = [[var(bound[arg.data]) for arg in pattern.args]]
    else:  # the function is what stands around its arguments
        inner = [[part] for part in applications(term) if part is not term and len(pattern.args) == 1]
        choices = [list(term.args), *inner] if term.op == "entry" else inner[-1:]
    for arguments in choices:
        if [a.sort for a in arguments] != [p.sort for p in parameters] or term.variables & {
            p.data for p in parameters
        }:
            continue
        names = {
            a.data: p for a, p in zip(arguments, parameters) if a.op == "var" and a.data in bound.values()
        }
        body = substitute(replace(term, dict(zip(arguments, parameters))), names)
        if body.variables.isdisjoint(bound.values()):
            yield pattern.data, Lambda(tuple([p.data for p in parameters]), body)
            for inside, argument in zip(pattern.args, arguments):
                yield from _functions(inside, argument, bound)


def _variables(
    lemma: Sequent,
    functions: Functions,
    goal: Term,
    facts: Sequence[Fact],
    context: Context,
    fixed: Mapping[str, Term],
) -> list[Values]:
    """From the goal's applications, then the whole goal and the premises, then the same names."""
    own = sorted(lemma.goal.term.variables.union(*[fact.term.variables for fact in lemma.premises]))
    apart = {name: var(marked(f"?_{unmarked(name)}", sort_of_name(name))) for name in own}
    names = [unknown.data for unknown in apart.values()]
    claim, *premises = [specialized(f.term, apart, functions) for f in (lemma.goal, *lemma.premises)]
    start = {apart[name].data: value for name, value in fixed.items()}
    pairs = product(sorted(applications(claim), key=lambda part: -part.size), applications(goal))
    found = [values for pattern, term in pairs for values in matches(pattern, term, names, start, context)]
    found = found or ([start] if fixed else [])
    indexes = [var(name) for name in sorted(goal.variables & context.integers)]
    known = [part for fact in facts for part in _opened(fact.term, indexes)]
    stages = [(part, known) for premise in premises for part in _opened(premise) if applications(part)]
    stages += [(part, applications(goal)) for part in applications(claim)]
    stages += [(claim, [goal]), *[(part, list(subterms(goal))) for part in subterms(claim) if part.size > 3]]
    for pattern, targets in stages:
        wider = []
        for values in found[:_MAX_PARTIAL]:
            is_open = pattern.variables.intersection(names) - values.keys()
            more = [new for t in targets if is_open for new in matches(pattern, t, names, values, context)]
            wider += [new for new in more if not _brings_in_more(new, values, goal)] or [values]
        found = wider
    ours = context.variables | goal.variables
    complete = [{name: values.get(apart[name].data, var(name)) for name in own} for values in found]
    usable = [values for values in complete if all(value.variables <= ours for value in values.values())]
    return [values for place, values in enumerate(usable) if values not in usable[:place]]


def _brings_in_more(new: Values, old: Values, goal: Term) -> bool:
    """Solving can make anything match, by a value that holds the very terms that were to be matched."""
    added = [value for name, value in new.items() if name not in old]
    return not set(applications(*added)) <= set(applications(goal)) or any(
        unmarked(name).startswith("?") for value in added for name in value.variables
    )


def _opened(term: Term, indexes: Sequence[Term] = (), depth: int = 0) -> list[Term]:
    """What a fact says is >= 0, with standard names for its quantified variables, or else these indexes."""
    if kind_of(term) != "quantifier":
        return [] if term.op in CONDITIONS else [term]
    sort = sort_of_name(term.data)
    depth += sort != OUTCOME
    standard = var(marked("?w" if sort == OUTCOME else f"?{depth}_", sort))
    points = [standard, *indexes] if BINDERS[term.op].integer else [standard]
    facts = [fact for point in points for fact in facts_of(substitute(term.args[0], {term.data: point}))]
    return [part for fact in facts for part in _opened(fact.term, indexes, depth)]
