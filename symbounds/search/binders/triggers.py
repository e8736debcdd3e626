"""The values at which a quantified hypothesis speaks of the terms at hand."""

from collections.abc import Iterator
from itertools import islice, product

from symbounds.kernel.binder_rules import kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import OUTCOME, VECTOR, sort_of_name
from symbounds.kernel.statements import facts_of
from symbounds.kernel.terms import Term, subterms, var
from symbounds.search.binders.matching import Values, matches

VALUES = ("entry", "mean")  # what a hypothesis about each index speaks of
_MAX_CANDIDATES = 80
_MAX_GUESSES = 12  # for names that no match decides


def quantifiers(term: Term) -> tuple[list[str], Term]:
    """The names that a hypothesis is quantified over, outermost first, and what it says of them."""
    names = []
    while kind_of(term) == "quantifier":
        names.append(term.data)
        term = term.args[0]
    return names, term


def guards_of(term: Term) -> list[Term]:
    return [*term.args[3:], *guards_of(term.args[0])] if kind_of(term) == "quantifier" else []


def applications(*terms: Term) -> list[Term]:
    """The values of unknown functions, and the binders, that stand outside any binder."""
    return [part for part in subterms(*terms, bodies=False) if part.op == "entry" or part.op in BINDERS]


def _reached(term: Term) -> list[Term]:
    """The applications, with those inside a supremum that do not depend on its variable."""
    found = applications(term)
    suprema = [part for part in found if kind_of(part) == "supremum"]
    return found + [p for b in suprema for p in _reached(b.args[0]) if b.data not in p.variables]


def assignments(
    hypothesis: Term, targets: list[Term], roots: list[Term], context: Context
) -> Iterator[Values]:
    """Values for the names at which some of the hypothesis's applications are among the targets."""
    (names, body), guards = quantifiers(hypothesis), guards_of(hypothesis)
    if [sort_of_name(name) for name in names] == [OUTCOME]:  # what holds surely holds at the outcome at hand
        yield from [{names[0]: point} for point in _fillers(names[0], True, targets, roots, context)]
        return
    patterns = [part for part in _reached(body) if not part.variables.isdisjoint(names)]
    unseen = frozenset(names).difference(*[pattern.variables for pattern in patterns])
    patterns += [part for part in applications(*guards) if part.variables & unseen]
    # A function of a name that no unknown function takes, such as ln(x), stands in for one.
    loose = frozenset(names).difference(*[pattern.variables for pattern in patterns])
    others = [p for p in subterms(body, bodies=False) if p.variables & loose and _is_function(p)]
    if others:
        targets = targets + [part for part in subterms(*roots, bodies=False) if _is_function(part)]
    found: list[Values] = [{}]
    known = [fact.term for fact in context.facts]
    for pattern in sorted(patterns + others, key=lambda part: len(part.variables.intersection(names))):
        alike = [t for t in targets if t.op == pattern.op and (t.op != "entry" or t.data == pattern.data)]
        for values in found[:_MAX_CANDIDATES]:
            for term in alike if pattern.variables.intersection(names) - values.keys() else ():
                found += [new for new in matches(pattern, term, names, values, context) if new not in found]
    # A name that only a guard decides takes its value from a fact of the same shape.
    for guard in [fact.term for part in guards for fact in facts_of(part) if applications(part)]:
        for values in found[:_MAX_CANDIDATES]:
            if (
                len(guard.variables.intersection(names) - values.keys()) == 1
                and guard.variables & loose - values.keys()
            ):
                found += [
                    new for term in known for new in matches(guard, term, names, values) if new not in found
                ]
    complete = [values for values in found if len(values) == len(names)]
    yield from complete[:_MAX_CANDIDATES]
    most = max(map(len, found))
    if (loose or most) and not complete:
        for values in [values for values in found if len(values) == most and most < len(names)]:
            missing = [name for name in names if name not in values]
            options = [_fillers(name, name in loose, targets, roots, context) for name in missing]
            for chosen in islice(product(*options), _MAX_GUESSES):
                yield {**values, **dict(zip(missing, chosen))}


def _is_function(part: Term) -> bool:
    is_plain = part.op in ("add", "mul", "neg", "inv", "entry", "dot", *CONDITIONS, *BINDERS)
    return bool(part.args) and not is_plain and not (part.op == "pow" and part.args[1].op == "num")


def _fillers(
    name: str, is_loose: bool, targets: list[Term], roots: list[Term], context: Context
) -> list[Term]:
    """Values for a name that no match decides."""
    sort, parts = sort_of_name(name), list(subterms(*roots, *targets, bodies=False))
    if sort == OUTCOME:
        return [var(other) for other in sorted(context.variables) if sort_of_name(other) == OUTCOME]
    if not is_loose:
        return list(dict.fromkeys(a for t in targets if t.op == "entry" for a in t.args if a.sort == sort))
    if sort == VECTOR:
        return [part for part in parts if part.sort == VECTOR and part.op in ("var", "entry")]
    return [part for part in parts if part.op == "var" and part.sort == sort]
