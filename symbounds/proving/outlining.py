"""The outline of a proof about sums, integrals, means and vectors, as a paper would give it.

Each line states a fact that holds where it stands, with its reason. So a line can be left out at will, and
those about convergence, definedness and bookkeeping are.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from symbounds.kernel import rules
from symbounds.kernel.binder_rules import General, Instance, Supremum, Termwise, combined, kind_of
from symbounds.kernel.calculus_rules import Antiderivative, Cut, Exhaust, Maclaurin, Shift, Swap
from symbounds.kernel.checker import steps_of, subproofs
from symbounds.kernel.context import Context
from symbounds.kernel.function_rules import Independent, Specialize, mean
from symbounds.kernel.ranges import enter, extent
from symbounds.kernel.rules import Have, Induction, Obligation, Proof, Split, Use
from symbounds.kernel.sorts import OUTCOME, unmarked
from symbounds.kernel.statements import Fact, Sequent, facts_of
from symbounds.kernel.terms import ONE, ZERO, Term, call, substitute, var
from symbounds.proving.phrasing import Line, Unprintable, condition, relation, simplest, text
from symbounds.proving.recognising import named_inequality, telescopes, vanishes
from symbounds.search.binders.norms import CAUCHY_SCHWARZ, TRIANGLE

_NAMED_LEMMAS = {CAUCHY_SCHWARZ[0]: "the Cauchy-Schwarz inequality", TRIANGLE[0]: "the triangle inequality"}
_POINTWISE = {
    "sum": "Term by term",
    "series": "Term by term",
    "integral": "Integrating",
    "mean": "Taking expectations",
}
_MAX_DEPTH = 6  # deeper lines would never be shown


class Outliner:
    """`granted` names the laws and assumptions, and `scalar` tells a part that is about numbers alone."""

    def __init__(
        self, granted: dict[Sequent, str], scalar: Callable[[Obligation, int], Iterator[Line]]
    ) -> None:
        self.granted, self.scalar = granted, scalar
        self.told: set[Sequent] = set()
        self.methods: set[str] = set()  # the sentences that state no fact, and so hold in every case
        self.derived: set[Term] = set()  # the quantifiers that are proved, and not assumed
        self._enters: dict[Proof, bool] = {}

    def enters_binders(self, proof: Proof) -> bool:
        known, waiting = self._enters, [proof]
        while waiting:
            step = waiting[-1]
            if unseen := [part for part in subproofs(step) if part not in known]:
                waiting += unseen
                continue
            is_named = isinstance(step, Use) and step.lemma in _NAMED_LEMMAS
            is_own = is_named or type(step).__module__ != rules.__name__
            known[waiting.pop()] = is_own or any(known[part] for part in subproofs(step))
        return known[proof]

    def tell(self, obligation: Obligation, depth: int) -> list[Line]:
        """Each group of lines is told once, though both halves of an equation need it."""
        groups = dict.fromkeys(map(tuple, self._groups(obligation, depth)))
        return [line for group in groups for line in group]

    def _groups(self, obligation: Obligation, depth: int) -> Iterator[list[Line]]:
        waiting = [obligation] if depth <= _MAX_DEPTH else []
        while waiting:
            context, goal, step = current = waiting.pop()
            if not goal.strict and goal.term.op in ("abs", "norm"):  # only that something is defined
                continue
            parts = list(step.premises(context, goal)) if self.enters_binders(step) else []
            if isinstance(step, Use) and parts and step.proof and not step.values:
                waiting += [parts[0], _statement_of(step.lemma, step.proof)]
                continue
            with suppress(Unprintable):
                yield self._step(current, parts, depth) if parts else self._numbers(current, depth)
            if not isinstance(step, Split | Induction | rules.Slope | rules.Limit):
                waiting += parts[::-1] if isinstance(step, Have) else parts[-1:]

    def _calculus(self, obligation: Obligation, depth: int) -> list[Line]:
        """The lines of a part about numbers, if it is more than algebra."""
        with suppress(Unprintable):
            if any(map(_is_notable, steps_of([obligation.proof]))):
                return list(self.scalar(obligation, depth))
        return []

    def _numbers(self, obligation: Obligation, depth: int) -> list[Line]:
        lines = self._calculus(obligation, depth + 1)
        return [(depth, f"Now {relation(obligation.goal)}:"), *lines] if lines else []

    def _under(self, heading: str, part: Obligation, depth: int) -> list[Line]:
        """A sentence, and beneath it the proof of its last clause if that is worth telling."""
        lines = (self.tell if self.enters_binders(part.proof) else self._calculus)(part, depth + 1)
        return [(depth, heading + (":" if lines else ".")), *lines]

    def _method(self, sentence: str, depth: int) -> list[Line]:
        self.methods.add(sentence)
        return [(depth, sentence)]

    def _cases(self, step: Split, context: Context, parts: list[Obligation], depth: int) -> list[Line]:
        facts = Fact(step.term), Fact(step.term).opposite()
        for fact, part in zip(facts, parts):
            if context.shows(fact):
                return self.tell(part, depth)
        cases = [self._under(f"Case {relation(fact)}", part, depth) for fact, part in zip(facts, parts)]
        inside = [[(level - 1, line) for level, line in lines[1:]] for lines in cases]
        if inside[0] == inside[1] or all(line in self.methods for lines in inside for _, line in lines):
            return inside[0] if inside[0] == inside[1] else list(dict.fromkeys(inside[0] + inside[1]))
        return [line for lines in cases if lines[1:] for line in lines]

    def _step(self, obligation: Obligation, parts: list[Obligation], depth: int) -> list[Line]:
        context, goal, step = obligation
        if isinstance(step, Split):
            return self._cases(step, context, parts, depth)
        if isinstance(step, Induction):
            return self._induction(step, obligation, parts, depth)
        if isinstance(step, Termwise):
            return self._termwise(step, parts, depth)
        if isinstance(step, Use | Specialize):
            return self._lemma(step, depth)
        if isinstance(step, General) and kind_of(step.binder) == "quantifier":
            self.derived.add(step.binder)
            return [line for part in parts[:-1] for line in self._general(step, part, depth)]
        if isinstance(step, Supremum):
            bounded = relation(Fact(step.bound - step.binder, step.strict))
            return self._under(
                f"We have {bounded}, since each term has {relation(parts[0].goal)}", parts[0], depth
            )
        if isinstance(step, Exhaust):
            bounded = relation(Fact(step.bound - step.binder))
            return self._under(
                f"By monotone convergence, {bounded}, as each truncation has {relation(parts[1].goal)}",
                parts[1],
                depth,
            )
        if isinstance(step, rules.Slope | rules.Limit):
            lines = [line for part in parts for line in self.tell(part, depth + 1)]
            way = (
                "Letting {} grow" if isinstance(step, rules.Limit) else "By the sign of the derivative in {}"
            )
            return [(depth, f"{way.format(step.name)}, {relation(goal)}."), *lines]
        if isinstance(step, Instance):
            source = "what is shown above" if step.binder in self.derived else "the hypotheses"
            if step.binder in self.derived:
                self.derived.add(enter(step.binder, step.point)[0])
            return [(depth, sentence) for sentence in _instance(step, context, source)]
        sentence = _move(step, context)
        return self._method(sentence, depth) if sentence else []

    def _general(self, step: General, part: Obligation, depth: int) -> list[Line]:
        if var(step.name).sort == OUTCOME or kind_of(part.goal.term) == "quantifier":
            return self.tell(part, depth)
        return self._under(f"For each {unmarked(step.name)} in its range, {relation(part.goal)}", part, depth)

    def _induction(
        self, step: Induction, whole: Obligation, parts: list[Obligation], depth: int
    ) -> list[Line]:
        name, claim = step.name, relation(whole.goal)
        lead = "The sum telescopes: by" if telescopes(whole.goal.term, name, whole.context) else "By"
        onward = f"From {name} to {name} {'+' if step.side > 0 else '-'} 1"
        cases = zip((f"At {name} = {text(step.anchor)}", onward), parts)
        told = [self._under(heading, part, depth + 1) for heading, part in cases]
        heading = f"{lead} induction on {name} from {text(step.anchor)}, {claim}."
        return [(depth, heading), *[line for lines in told if lines[1:] for line in lines]]

    def _termwise(self, step: Termwise, parts: list[Obligation], depth: int) -> list[Line]:
        pointwise, rest = parts
        largest = max([binder for _, binder in step.parts], key=lambda binder: (binder.size, binder.digest))
        if vanishes(pointwise.goal.term, pointwise.context):
            return self._method(f"By linearity, rewrite {text(largest)}.", depth)
        if name := named_inequality(step, pointwise):
            compared = sorted([text(binder) for _, binder in step.parts], key=len)
            return self._method(f"By {name}, compare {' and '.join(compared)}.", depth)
        weights = [simplest(c, rest.context) for c, _ in step.parts]
        constant, mass = simplest(step.constant, rest.context), extent(largest) or ZERO
        if largest.op == "sum" and not rest.context.shows(Fact(mass)):
            mass = call("max", mass, ZERO)
        binders, bodies = zip(*[(binder, enter(binder, var(step.name))[0]) for _, binder in step.parts])
        total = combined([*zip(weights, binders), (constant, simplest(mass, rest.context))])
        each = combined([*zip(weights, bodies), (constant, ONE)])
        reason = f"{relation(Fact(total, step.strict))}, since {relation(Fact(each, step.strict))}"
        return self._under(f"{_POINTWISE[largest.op]}, {reason}", pointwise, depth)

    def _lemma(self, step: Use | Specialize, depth: int) -> list[Line]:
        lemma = step.lemma
        used = relation(
            step.instance(lemma.goal) if isinstance(step, Specialize) else lemma.goal.at(dict(step.values))
        )
        if step.proof is None or lemma in _NAMED_LEMMAS:
            return [(depth, f"By {_NAMED_LEMMAS.get(lemma) or self.granted[lemma]}, {used}.")]
        if lemma in self.told:
            return [(depth, f"By the same lemma, {used}.")]
        lines = self._under(f"By a lemma, {used}", _statement_of(lemma, step.proof), depth)
        if not lines[1:]:
            return []
        self.told.add(lemma)
        return [
            lines[0],
            (depth + 1, f"In the lemma's own letters, that is {relation(lemma.goal)}."),
            *lines[1:],
        ]


def _statement_of(lemma: Sequent, proof: Proof) -> Obligation:
    return Obligation(Context(lemma.integers, lemma.premises), lemma.goal, proof)


def _is_notable(step: Proof) -> bool:
    is_granted = isinstance(step, Use) and step.proof is None
    return is_granted or isinstance(step, rules.Slope | rules.Limit | rules.Known | Induction)


def _instance(step: Instance, context: Context, source: str) -> Iterator[str]:
    binder, body = step.binder, enter(step.binder, simplest(step.point, context))[0]
    if kind_of(binder) == "supremum":
        yield f"An extreme value bounds each term: {relation(Fact(binder - body))}."
    is_plain = kind_of(binder) == "quantifier" and not kind_of(body) and step.point.sort != OUTCOME
    if is_plain and not all(vanishes(fact.term, context) for fact in facts_of(body)):
        yield f"From {source}, {condition(body)}."


def _move(step: Proof, context: Context) -> str:
    """For a step that only rewrites."""
    if isinstance(step, Cut):
        return f"Split {text(step.binder)} at {text(simplest(step.at, context))}."
    if isinstance(step, Shift) and not (step.scale is ONE and vanishes(step.offset, context)):
        moved = text(step.offset + step.scale * var(step.binder.data))
        return f"In {text(step.binder)}, put {moved} for {step.binder.data}."
    if isinstance(step, Swap):
        return f"Exchange the order in {text(step.binder)}."
    if isinstance(step, Antiderivative):
        span = f"{step.name} = {text(step.low)} to {text(step.high)}"
        return f"From {span}, use the antiderivative {text(step.primitive)}."
    if isinstance(step, Maclaurin):
        return f"Expand exp({text(step.x)}) as its power series."
    if isinstance(step, Independent):
        together = mean(substitute(step.body, {step.second: var(step.first)}), step.first)
        return f"By independence, {text(together)} is averaged over one part at a time."
    return ""
