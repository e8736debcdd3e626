"""Putting the proofs of lemmas back into a certificate that only names them.

Nothing here is trusted: the kernel replays the result.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from symbounds.kernel.function_rules import Specialize
from symbounds.kernel.rules import Proof, Use
from symbounds.proving import Certificate


def inlined(certificate: Certificate, lemmas: Mapping[str, Certificate]) -> Certificate:
    """The certificate with each assumption that is one of `lemmas` replaced by that lemma's proof.

    The lemmas' steps are shared and not copied, so the kernel knows those that it has already checked.
    """
    evidence = certificate._evidence
    named = [lemmas[name]._evidence for name, _ in evidence.assumptions if name in lemmas]
    if not named:
        return certificate
    proofs = {s: proof for lemma in named for s, proof in zip(lemma.statement.sequents(), lemma.proofs)}
    assumptions = {name: assumed for name, assumed in evidence.assumptions if name not in lemmas}
    assumptions |= {name: assumed for lemma in named for name, assumed in lemma.assumptions}

    @cache
    def filled(step: Proof) -> Proof:
        parts: dict[str, object] = {}
        for key, part in vars(step).items():
            if isinstance(part, Proof):
                parts[key] = filled(part)
            elif isinstance(part, tuple) and part and isinstance(part[0], Proof):
                parts[key] = tuple(map(filled, part))
        if isinstance(step, Use | Specialize) and step.proof is None and step.lemma in proofs:
            parts["proof"] = proofs[step.lemma]
        return replace(step, **parts) if parts else step  # type: ignore[type-var]

    whole = tuple(filled(proof) for proof in evidence.proofs)
    return Certificate(replace(evidence, proofs=whole, assumptions=tuple(assumptions.items())))
