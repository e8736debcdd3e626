"""What a certificate holds, and the one function that accepts or rejects it."""

from dataclasses import dataclass, replace

from symbounds.kernel.checker import Granted, check
from symbounds.kernel.expansion import Model
from symbounds.kernel.hypotheses import existence, obligations
from symbounds.kernel.limits import Undecided
from symbounds.kernel.models import Failure as Failure
from symbounds.kernel.models import check_counterexample, check_example
from symbounds.kernel.points import Undefined, exact_value, holds, sign
from symbounds.kernel.rules import Proof, Rejected, Values, require
from symbounds.kernel.sorts import REAL, IllSorted, sort_of_name
from symbounds.kernel.statements import Sequent, Statement


@dataclass(frozen=True)
class Evidence:
    """A proof of each goal of the statement, or a counterexample: a `witness`, or a `model` alone.

    Beside proofs, a model is an example: it shows that the hypotheses can all hold.
    """

    statement: Statement
    proofs: tuple[Proof, ...] = ()
    assumptions: tuple[tuple[str, Statement], ...] = ()
    witness: Values | None = None
    model: Model | None = None

    @property
    def refutes(self) -> bool:
        return self.witness is not None or self.model is not None and not self.proofs


def accept(evidence: Evidence) -> Failure | None:
    """None if the statement is proved, and what fails if it is refuted. Raises Rejected otherwise."""
    try:
        if evidence.witness is not None:
            return _refutation(evidence.statement, evidence.witness)
        statement = evidence.statement
        if evidence.model is not None:
            if not evidence.proofs:
                return check_counterexample(statement, evidence.model)
            check_example(statement, evidence.model)
        granted = _granted(evidence)
        sequents = obligations(statement)
        require(statement.conclusions != (), "there is no conclusion")
        require(len(evidence.proofs) == len(sequents), "the proofs do not match the conclusions")
        for sequent, proof in zip(sequents, evidence.proofs):
            check(sequent, proof, granted)
    except IllSorted as error:
        raise Rejected(f"a step makes no sense: {error}") from None
    except Undecided as error:
        raise Rejected(f"a step cannot be decided: {error}") from None
    return None


def _granted(evidence: Evidence) -> Granted:
    statement = evidence.statement
    require(not any(law.laws for law in statement.laws), "a law has laws of its own")
    laws = [sequent for law in statement.laws for sequent in law.sequents()]
    theorems, if_defined = list[Sequent](), list[Sequent]()
    for name, assumed in evidence.assumptions:
        require(applies(assumed, statement), f"{name} is assumed of sequences that obey other laws")
        # What is cited of a mean or a series holds only where that exists.
        unsaid = set(existence(assumed)) - set(assumed.given)
        if not unsaid:
            (laws if assumed.laws else theorems).extend(assumed.sequents())
        elif not assumed.laws:
            links = [replace(assumed, conclusions=(link,)) for link in assumed.conclusions]
            if_defined += [s for link in links if unsaid <= set(existence(link)) for s in link.sequents()]
    return Granted(frozenset(laws), frozenset(theorems), frozenset(if_defined))


def applies(assumed: Statement, statement: Statement) -> bool:
    """Whether the statement's sequences obey each law under which the assumption was made."""
    return set(assumed.laws) <= set(statement.laws)


def _refutation(statement: Statement, witness: Values) -> Failure:
    point = dict(witness)
    require(not statement.laws, "a point cannot refute a statement about sequences")
    require(set(point) == statement.variables, "the witness does not give each variable one value")
    try:
        for name, value in point.items():
            require(
                not value.variables and value.sort == sort_of_name(name) == REAL,
                f"the value of {name} is not a number",
            )
            sign(value)
            if name in statement.integers:
                exact = exact_value(value)
                require(exact is not None and exact.q == 1, f"{name} is not an integer")
        require(all(holds(given, point) for given in statement.given), "a hypothesis is false at the witness")
    except Undefined:
        raise Rejected("a value or a hypothesis is undefined at the witness") from None
    for relation in statement.conclusions:
        try:
            if not holds(relation, point):
                return Failure(relation, None)
        except Undefined as error:
            return Failure(relation, error)
        except Undecided:
            continue
    raise Rejected("the conclusion is not shown to fail at the witness")
