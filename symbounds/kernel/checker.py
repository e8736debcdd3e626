"""All the rules by name, and the loop that holds a proof to them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields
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

# Steps whose lemma has been proved in this process, and from which granted sequents. A step never changes.
_established: WeakKeyDictionary[Proof, tuple[frozenset[Sequent], ...]] = WeakKeyDictionary()


def check(
    sequent: Sequent, proof: Proof, granted: Collection[Sequent] = (), general: Collection[Sequent] = ()
) -> None:
    """Raise Rejected unless the proof establishes the sequent from the granted ones.

    Those that are also `general` hold for all functions. A law holds only for the sequences that it names.
    """
    sources = frozenset(granted), frozenset(general)
    pending = [Obligation(Context(sequent.integers, sequent.premises), sequent.goal, proof)]
    lemmas: dict[tuple[Sequent, Proof], Use] = {}
    while pending:
        check_time()
        context, goal, step = pending.pop()
        if isinstance(step, Use):
            lemma = step.lemma
            if step.proof is None:
                require(lemma in sources[0], "a lemma has no proof and is not an assumption")
            elif (lemma, step.proof) not in lemmas and _established.get(step) != sources:
                lemmas[lemma, step.proof] = step  # proofs are finite trees, so no lemma rests on itself
                pending.append(Obligation(Context(lemma.integers, lemma.premises), lemma.goal, step.proof))
        elif isinstance(step, Specialize):
            if step.proof is None:
                require(step.lemma in sources[1], "a lemma has no proof and is not assumed of all functions")
            elif _established.get(step) != sources:
                check(step.lemma, step.proof, general, general)
                _established[step] = sources
        pending.extend(step.premises(context, goal))
    _established.update(dict.fromkeys(lemmas.values(), sources))  # only now has every obligation been met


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
