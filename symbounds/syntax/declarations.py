"""What users say that names are, from flags, keywords or a claims file, and what that adds to a statement."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from symbounds.errors import InputError, several, suggestion
from symbounds.kernel.signatures import COMPARISONS
from symbounds.kernel.sorts import OUTCOME, VECTOR, unmarked
from symbounds.kernel.statements import Relation, Statement, as_condition, asserted, sides
from symbounds.kernel.terms import NAMED, ORIGIN, ZERO, Term, call, subterms
from symbounds.syntax.advice import declare
from symbounds.syntax.binder_grammar import surely
from symbounds.syntax.convert import as_name
from symbounds.syntax.names import OMEGA, Declarations, is_infinite
from symbounds.syntax.readback import unwritable

Names: TypeAlias = Any  # a name, "a, b", or several names; a name is text or a SymPy symbol
KINDS = {"functions": "a function", "vectors": "a vector", "random": "random", "integers": "an integer"}


def read_names(names: Names) -> list[str]:
    items = [
        part for item in several(names) for part in (item.split(",") if isinstance(item, str) else [item])
    ]
    return list(map(as_name, items))


def read_declarations(
    functions: Names = (),
    vectors: Names = (),
    random: Names = (),
    integers: Names = (),
    independent: Iterable[Names] = (),
    base: Declarations = Declarations(),  # noqa: B008
) -> Declarations:
    """`base` with these declarations added."""
    declared = Declarations(
        base.functions.union(read_names(functions)),
        base.vectors.union(read_names(vectors)),
        base.random.union(read_names(random)),
        base.integers.union(read_names(integers)),
    )
    for name in sorted(declared.vectors & declared.integers):
        raise InputError(f"'{name}' is declared both a vector and an integer.")
    groups = (*base.independent, *_read_groups(several(independent), declared.random))
    return declared._replace(independent=tuple(dict.fromkeys(groups)))


def _read_groups(written: Sequence[Names], random: Collection[str]) -> list[frozenset[str]]:
    groups = [read_names(group) for group in written]
    lone = [
        names[0] for names, group in zip(groups, written) if len(names) == 1 and several(group) == [group]
    ]
    if len(lone) > 1:
        together, apart = str([lone]), str([[name] for name in lone])
        raise InputError(
            f"'independent' takes a list of groups. Write {together} if these are independent of each other, "
            f"or {apart} if each is a family whose own members are."
        )
    for names in groups:
        if not names:
            raise InputError("A group of independent variables is empty.")
        for name in names:
            if name not in random:
                hint = suggestion(name, random) or f" Declare it with {declare('random', name)}."
                raise InputError(f"'{name}' is declared independent, but not random.{hint}")
            if names.count(name) > 1:
                raise InputError(f"'{name}' stands twice in one group of independent variables.")
    return list(map(frozenset, groups))


def names_in(terms: Iterable[Term]) -> frozenset[str]:
    """The variables, bound or free, and the unknown functions, as they are written."""
    named = [term.data for term in subterms(*terms) if term.op in NAMED and term.op != "exists"]
    return frozenset([unmarked(name) for name in named if name != OMEGA.data])


def require_used(declared: Declarations, terms: Sequence[Term], parameters: Collection[str] = ()) -> None:
    """A declaration that touches nothing is likely misspelt, which leaves the name that was meant real."""
    present = names_in(terms)
    for key, kind in KINDS.items():
        for name in sorted(getattr(declared, key) - present - set(map(unmarked, parameters))):
            what = "function" if key == "functions" else "variable"
            hint = suggestion(name, present - getattr(declared, key))
            raise InputError(f"'{name}' is declared {kind}, but the claim has no such {what}.{hint}")
    families = _families(terms)
    for group in declared.independent:
        for name in group - families if len(group) == 1 else ():
            raise InputError(
                f"'{name}' is alone in its group and is no family, so it is independent of nothing. "
                "Name the independent variables together, in one group."
            )


def _families(terms: Iterable[Term]) -> set[str]:
    entries = [term for term in subterms(*terms) if term.op == "entry"]
    return {unmarked(term.data) for term in entries if term.args[0].sort == OUTCOME and term.args[1:]}


def independence(declared: Declarations, terms: Sequence[Term]) -> tuple[Relation, ...]:
    """The hypotheses that the groups stand for, cut down to the random variables in these terms."""
    if not declared.independent:
        return ()
    present, families = names_in(terms), _families(terms)
    groups = dict.fromkeys(group & present for group in declared.independent)
    return tuple(
        asserted(call("independent", *[Term("family", (), declared.marked(n)) for n in sorted(group)]))[0]
        for group in groups
        if len(group) > 1 or group & families
    )


def check_conclusions(conclusions: Sequence[Relation]) -> None:
    """With `oo` for a variable, `1/x < oo` would be refuted. But `inf <= x` is about an infimum."""
    inner = [term for term in subterms(*sides(conclusions)) if term.op in COMPARISONS]
    for left, op, right in [*conclusions, *[(term.args[0], term.op, term.args[1]) for term in inner]]:
        lesser, greater = (left, right) if op.startswith("<") else (right, left)
        ends = [side for side in (lesser, greater) if is_infinite(side)]
        if any(end.data != "inf" for end in ends) or greater in ends and op in ("<", ">"):
            raise InputError("Values are real numbers, so a claim cannot compare one with infinity.")
    for relation in conclusions:
        if relation.op == "!=":
            size = "norm" if relation.left.sort == VECTOR else "abs"
            raise InputError(f"'!=' is for hypotheses. To claim a != b, write {size}(a - b) > 0.")


def completed(statement: Statement) -> Statement:
    """The statement with what only the whole of it settles. It is refused if it would print as another."""
    entries = [
        term for term in subterms(*sides(statement.conclusions + statement.given)) if term.op == "entry"
    ]
    places = {(t.data, place) for t in entries for place, arg in enumerate(t.args) if arg.sort == VECTOR}

    def settled(links: Sequence[Relation]) -> tuple[Relation, ...]:
        if places:
            links = [Relation(_origins(a, places), op, _origins(b, places)) for a, op, b in links]
        return tuple(map(_surely, links))

    statement = replace(statement, conclusions=settled(statement.conclusions), given=settled(statement.given))
    if cause := unwritable(statement):
        raise InputError(f"The claim would be misread: {cause}.")
    return statement


def _surely(link: Relation) -> Relation:
    is_random = OMEGA.data in link.left.variables | link.right.variables
    return asserted(surely(as_condition(link)))[0] if is_random else link


def _origins(root: Term, places: Collection[tuple[str, int]]) -> Term:
    """0 is the zero vector in those `places` among a function's arguments where it takes a vector."""
    done: dict[Term, Term] = {}
    for term in subterms(root):
        args = [
            ORIGIN if arg is ZERO and term.op == "entry" and (term.data, place) in places else done[arg]
            for place, arg in enumerate(term.args)
        ]
        done[term] = Term(term.op, tuple(args), term.data)
    return done[root]
