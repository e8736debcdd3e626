"""A proof in a few lines of prose. Routine steps are left out, and bisections are counted."""

from collections.abc import Iterator

from symbounds.kernel.checker import steps_of
from symbounds.kernel.context import Context
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.limits import Undecided
from symbounds.kernel.rules import (
    Bound,
    Equal,
    Have,
    Induction,
    Known,
    Limit,
    Obligation,
    Proof,
    Ring,
    Slope,
    Split,
    Use,
)
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, ZERO, Term, add, mul, num, var
from symbounds.proving.outlining import Outliner
from symbounds.proving.phrasing import Line, neat, relation, sign, text
from symbounds.proving.recognising import telescopes
from symbounds.search.forms import Form, negated, summands
from symbounds.search.prove import lemmas

MAX_LINES = 40
_FEW_BOXES = 3  # a bisection with derivatives and no more boxes than this is told case by case
_SHORT_CONSTANT = 12  # nodes; a shorter constant is given with no word on its sign
_FACTORED_SLACK = 4  # nodes by which a factored form may be longer than the shortest
_ROUTINE = "algebra, interval arithmetic, and checks that each term is defined"
_DEFINING = {
    "factorial": "Stirling's series, with its error term, for",
    "atan": "atan(u) + atan(1/u) = pi/2 for",
    "erfc": "the Gaussian tail bound on",
}
_COMPARISONS = {
    lemma(strict)[0]: phrase
    for lemma, phrase in (
        (lemmas.from_logarithms, "logarithms"),
        (lemmas.to_logarithms, "exponentials"),
        (lemmas.from_squares, "squares"),
    )
    for strict in (False, True)
}


def explanation(evidence: Evidence) -> str:
    """The proof as indented lines. The deepest are left out until it fits in about MAX_LINES."""
    sources = [(f"law {n}", law) for n, law in enumerate(evidence.statement.laws, 1)]
    sources += [(f"the assumption {name}", statement) for name, statement in evidence.assumptions]
    granted = {sequent: name for name, source in sources for sequent in source.sequents()}
    teller = _Teller(granted)
    outliner = Outliner(granted, lambda part, depth: _Teller(granted).unless_routine(part, depth))
    lines: list[Line] = []
    for sequent, proof in zip(evidence.statement.sequents(), evidence.proofs):
        goal = sequent.goal
        whole = Obligation(Context(sequent.integers, sequent.premises), goal, proof)
        if outliner.enters_binders(proof):
            outline = outliner.tell(whole, 1)
            rest = f"{'The rest' if outline else 'This'} is {_ROUTINE}."
            lines += [(0, f"To show: {relation(goal)}."), *outline, (1, rest)]
        else:
            claim = relation(goal) if goal.term.op in CONDITIONS else f"{text(goal.term)} {sign(goal)}"
            lines += [(0, f"To show: {claim}."), *teller.tell(whole, 1)]
    deepest = max(depth for depth, _ in lines)
    while deepest > 2 and sum(depth <= deepest for depth, _ in lines) > MAX_LINES:
        deepest -= 1
    shown = ["  " * depth + line for depth, line in lines if depth <= deepest]
    hidden = len(lines) - len(shown)
    if hidden:
        shown.append(f"({hidden} lines of inner detail are left out; the certificate has them.)")
    return "\n".join(shown)


def _flipped(factor: Term) -> Term:
    return add(*[negated(part) for part in reversed(summands(neat(factor)))])


def _factored(obligation: Obligation) -> Term:
    """The goal as a product of positive factors, unless another form is much shorter."""
    try:
        form = Form(obligation.goal.term, obligation.context)
        constant, factors = form.factors
    except Undecided:
        return obligation.goal.term
    for place, (factor, power) in enumerate(factors := list(factors)):
        if obligation.context.enclose(factor).sign(strict=False) < 0:
            factors[place], constant = (_flipped(factor), power), constant * (-1) ** abs(power)
    above, below = [
        [f if abs(n) == 1 else f ** abs(n) for f, n in factors if n * side > 0] for side in (1, -1)
    ]
    product = mul(*above) if constant == 1 else mul(num(constant), *above)
    factored = product / mul(*below) if below else product
    shortest = min(form.term, obligation.goal.term, key=lambda term: term.size)
    return factored if factored.size <= shortest.size + _FACTORED_SLACK else shortest


def _is_routine(proof: Proof) -> bool:
    """Whether the proof is only algebra and interval arithmetic, and so needs no telling."""
    return all(
        isinstance(step, Bound | Ring | Have | Equal)
        or (isinstance(step, Use) and step.proof and not step.values)
        for step in steps_of([proof])
    )


def _multiple(outer: Obligation, inner: Obligation) -> Term | None:
    """The constant by which the outer goal is multiplied to give the inner one, if there is one."""
    try:
        ratio = Form(inner.goal.term / outer.goal.term, outer.context).term
    except Undecided:
        return None
    return None if ratio.variables else ratio


def _boxes(proof: Proof) -> list[int] | None:
    """The Taylor orders at the leaves, if the proof is nothing but a bisection."""
    if isinstance(proof, Split):
        above, below = _boxes(proof.above), _boxes(proof.below)
        return above + below if above and below else None
    if isinstance(proof, Slope) and isinstance(proof.rising, Bound) and isinstance(proof.continuous, Bound):
        return _boxes(proof.at_anchor)
    return [proof.order] if isinstance(proof, Bound) else None


def _plainly(obligation: Obligation) -> str:
    """One sentence for a routine proof."""
    if obligation.context.is_empty():
        return "This cannot happen."
    simple = _factored(obligation)
    if not simple.variables and simple.size < _SHORT_CONSTANT:
        return f"It equals {text(simple)}."
    written = "It is" if simple is obligation.goal.term else f"It equals {text(simple)}, which is"
    return f"{written} {sign(obligation.goal)} by algebra and interval arithmetic."


class _Teller:
    """Walks a proof. `granted` names the laws and assumptions, and a lemma in `told` is not told again."""

    def __init__(self, granted: dict[Sequent, str]) -> None:
        self.granted, self.told = granted, set[Sequent]()

    def tell(self, obligation: Obligation, depth: int) -> Iterator[Line]:
        context, goal, step = obligation
        boxes = _boxes(step)
        sloping = bool(boxes) and any(isinstance(inner, Slope) for inner in steps_of([step]))
        if boxes and (len(boxes) > _FEW_BOXES if sloping else len(boxes) > 1 or boxes[0]):
            method = f"Taylor enclosures of order {max(boxes)}" if max(boxes) else "interval arithmetic"
            if sloping:
                method += " or the sign of a derivative"
            if len(boxes) > 1:
                yield depth, f"Bisection into {len(boxes)} boxes, each settled by {method}."
            else:
                yield depth, f"By {method}."
        elif _is_routine(step):
            yield depth, _plainly(obligation)
        else:
            yield from self._step(obligation, list(step.premises(context, goal)), depth)

    def unless_routine(self, obligation: Obligation, depth: int) -> Iterator[Line]:
        if not _is_routine(obligation.proof):
            yield from self.tell(obligation, depth)

    def _under(self, heading: str, obligation: Obligation, depth: int) -> Iterator[Line]:
        """A part of the proof beneath a heading, or beside it if it is one line."""
        lines = list(self.tell(obligation, depth + 1))
        if len(lines) == 1:
            line = lines[0][1]
            yield depth, f"{heading} {line[0].lower()}{line[1:]}"
        else:
            yield from [(depth, heading), *lines]

    def _step(self, obligation: Obligation, parts: list[Obligation], depth: int) -> Iterator[Line]:
        step = obligation.proof
        if isinstance(step, Have):
            if not _is_routine(step.proof):
                claim, last = f"{text(_factored(parts[0]))} {sign(step.fact)}", _is_routine(step.then)
                if not last:
                    yield depth, f"First, {claim}:"
                elif (multiple := _multiple(obligation, parts[0])) is None:
                    yield depth, f"It suffices that {claim}."
                elif multiple is not ONE:  # the values and derivatives that follow are of the multiple
                    yield depth, f"Multiply it by {text(multiple)}."
                yield from self.tell(parts[0], depth if last else depth + 1)
            yield from self.unless_routine(parts[1], depth)
        elif isinstance(step, Split):
            for fact, part in zip((Fact(step.term), Fact(step.term).opposite()), parts):
                yield from self._under(f"Case {relation(fact)}:", part, depth)
        elif isinstance(step, Slope):
            name, anchor = step.name, text(step.anchor)
            yield from self._under(f"At {name} = {anchor}:", parts[0], depth)
            way, slope = (
                ("up", f"its derivative in {name}")
                if step.side > 0
                else ("down", f"minus its derivative in {name}")
            )
            yield from self._derivative(f"Going {way} from there, {slope}", parts[2], depth)
        elif isinstance(step, Limit):
            yield from self._derivative(
                f"It falls as {step.name} grows. Minus the derivative", parts[1], depth
            )
            floor = -step.slack / var(step.name) ** step.decay
            yield depth, f"Its limit is not negative: far out it is at least {text(floor)}."
        elif isinstance(step, Induction):
            if telescopes(obligation.goal.term, step.name, obligation.context):
                yield depth, "The sum telescopes."
            yield from self._under(
                f"By induction on {step.name}, from {text(step.anchor)}. There:", parts[0], depth
            )
            yield from self._under(
                f"From {step.name} to {step.name} {'+' if step.side > 0 else '-'} 1:", parts[1], depth
            )
        elif isinstance(step, Use):
            yield from self._lemma(step, obligation.goal, depth)
            yield from self.unless_routine(parts[0], depth)
        else:
            if isinstance(step, Known):
                yield depth, f"Use {_DEFINING.get(step.term.op, 'the definition of')} {text(step.term)}."
            elif isinstance(step, Equal):
                yield depth, f"Here {step.name} = {text(step.value)}."
            yield from self.tell(parts[0], depth)

    def _derivative(self, lead: str, rising: Obligation, depth: int) -> Iterator[Line]:
        slope = _factored(rising)
        if _is_routine(rising.proof):
            yield depth, f"{lead} is {text(slope)}" + ("." if slope is ZERO else f" {sign(rising.goal)}.")
        else:
            yield depth, f"{lead} is {text(slope)}, which is {sign(rising.goal)}:"
            yield from self.tell(rising, depth + 1)

    def _lemma(self, step: Use, goal: Fact, depth: int) -> Iterator[Line]:
        lemma = step.lemma
        values = ", ".join(f"{name} = {text(value)}" for name, value in step.values if value is not var(name))
        if step.proof is None:
            yield depth, f"By {self.granted[lemma]}, {relation(lemma.goal.at(dict(step.values)))}."
        elif lemma in _COMPARISONS:
            yield depth, f"That orders the {_COMPARISONS[lemma]} of the two sides, and so the sides."
        elif lemma in self.told and not _is_routine(step.proof):
            yield depth, f"By the same argument as above{f', with {values}' if values else ''}."
        else:
            self.told.add(lemma)
            if values:
                yield depth, f"With {values}, it is a lemma that {relation(lemma.goal)}:"
            elif lemma.goal.term is not goal.term:
                yield depth, f"Now show that {text(lemma.goal.term)} {sign(lemma.goal)}."
            inner = Obligation(Context(lemma.integers, lemma.premises), lemma.goal, step.proof)
            yield from self.tell(inner, depth + 1 if values else depth)
