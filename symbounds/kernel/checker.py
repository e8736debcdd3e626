"""All the rules by name, and the loop that holds a proof to them."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import NamedTuple
from weakref import WeakKeyDictionary

from symbounds.kernel import binder_rules, calculus_rules, function_rules, rules
from symbounds.kernel.context import Context
from symbounds.kernel.function_rules import Specialize
from symbounds.kernel.limits import check_time
from symbounds.kernel.rules import Obligation, Proof, Use, require
from symbounds.kernel.statements import Sequent

RULES: dict[str, type[Proof]] = {
    rule.__name__.lower(): rule
    for module in (rules, binder_rules, calculus_rules, function_rules)
    for rule in Proof.__subclasses__()
    if rule.__module__ == module.__name__
}


class Granted(NamedTuple):
    """What a proof may use without proving it."""

    laws: frozenset[Sequent] = frozenset()  # true of the statement's own functions
    theorems: frozenset[Sequent] = frozenset()  # true of all functions
    if_defined: frozenset[Sequent] = frozenset()  # true of all functions for which the goal is defined


# Steps whose lemma has been proved in this process, and from what. A step never changes.
_established: WeakKeyDictionary[Proof, Granted] = WeakKeyDictionary()


def check(sequent: Sequent, proof: Proof, granted: Granted = Granted()) -> None:  # noqa: B008
    """Raise Rejected unless the proof establishes the sequent from what is granted."""
    pending = [Obligation(Context(sequent.integers, sequent.premises), sequent.goal, proof)]
    lemmas: dict[tuple[Sequent, Proof], Use] = {}
    while pending:
        check_time()
        context, goal, step = pending.pop()
        if isinstance(step, Use):
            lemma = step.lemma
            if step.proof is None:
                is_granted = lemma in granted.laws or lemma in granted.theorems
                require(is_granted, "a lemma has no proof and is not an assumption")
            elif (lemma, step.proof) not in lemmas and _established.get(step) != granted:
                lemmas[lemma, step.proof] = step  # proofs are finite trees, so no lemma rests on itself
                pending.append(Obligation(Context(lemma.integers, lemma.premises), lemma.goal, step.proof))
        elif isinstance(step, Specialize):
            if step.proof is None:
                is_granted = step.lemma in granted.theorems or step.lemma in granted.if_defined
                require(is_granted, "a lemma has no proof and is not assumed of all functions")
            elif _established.get(step) != granted:
                check(step.lemma, step.proof, granted._replace(laws=frozenset()))
                _established[step] = granted
        pending.extend(step.premises(context, goal))
    _established.update(dict.fromkeys(lemmas.values(), granted))  # only now has every obligation been met


def subproofs(step: Proof) -> list[Proof]:
    parts = [getattr(step, part.name) for part in fields(step)]  # type: ignore[arg-type]
    return [
        p for part in parts for p in (part if isinstance(part, tuple) else [part]) if isinstance(p, Proof)
    ]


def steps_of(proofs: Sequence[Proof]) -> Iterator[Proof]:
    """Each distinct step of the proofs, those of lemmas included."""
    seen, pending = set(proofs), list(proofs)
    while pending:
        step = pending.pop()
        yield step
        fresh = [part for part in dict.fromkeys(subproofs(step)) if part not in seen]
        seen.update(fresh)
        pending += fresh
