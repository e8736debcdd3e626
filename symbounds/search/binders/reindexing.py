"""Relations between sums of one body over different ranges. Telescoping is among them."""

from contextlib import suppress
from itertools import combinations

from symbounds.kernel.calculus_rules import pieces, shifted
from symbounds.kernel.context import Context
from symbounds.kernel.terms import ONE, ZERO, Term, num, renamed, subterms, var
from symbounds.search.binders.expansion import linear_binders, with_expansion
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import Form
from symbounds.search.prove.prover import DEAD_ENDS


def indexes(context: Context, term: Term, name: str) -> list[tuple[Term, Term]]:
    """The slope, 1 or -1, and the offset of each argument of an unknown function that is such a line."""
    arguments = [a for p in subterms(term) if p.op == "entry" for a in p.args if name in a.variables]
    lines = [Form(a, context).linear(var(name)) for a in dict.fromkeys(arguments) if a.sort == "real"]
    return [line for line in lines if line and line[0] in (ONE, num(-1))]


def standard_shift(context: Context, total: Term) -> tuple[Term, Term] | None:
    """The change of variable after which the lowest index in a sum's body is the variable itself."""
    if total.op != "sum":
        return None
    inside = renamed(total, "?")  # no user's variable has this name
    lines = [line for line in indexes(context, inside.args[0], "?") if context.is_integer(line[1])]
    if not lines or len({slope for slope, _ in lines}) > 1:
        return None
    slope, offset = min(lines, key=lambda line: line[1].data if line[1].op == "num" else line[1].size)
    return None if (slope, offset) == (ONE, ZERO) else (slope, Form(-slope * offset, context).term)


def related(state: BinderProof, binders: list[Term]) -> BinderProof:
    """Add the expansion of each binder, with its sums shifted to one index and cut to one range."""
    found: dict[Term, None] = {}
    for binder in binders:
        with suppress(*DEAD_ENDS):
            state, value = with_expansion(state, binder)
            for part in linear_binders(value):
                if change := standard_shift(state.context, part):
                    moved = shifted(part, *change, int(change[0].data))
                    state, part = with_expansion(state.shift(part, *change), moved)
                found |= dict.fromkeys(linear_binders(part))
    for a, b in combinations([part for part in found if part.op == "sum"], 2):
        if (a.args[0], a.data) == (b.args[0], b.data):
            with suppress(*DEAD_ENDS):
                state = overlapping(state, a, b)[0]
    return state


def overlapping(state: BinderProof, a: Term, b: Term) -> tuple[BinderProof, list[tuple[Term, Term]]]:
    """Cut two sums or products down to the range that they share. Each whole is listed with its pieces."""
    pair, cuts = [a, b], []
    for end in (1, 2):
        gap = state.form(pair[0].args[end] - pair[1].args[end]).term
        if gap is not ZERO:
            # The one that starts first, or ends last, is cut.
            first, second = (0, 1) if end == 2 else (1, 0)
            order = (second, first) if state.context.enclose(gap).hi <= 0 else (first, second)
            state, longer, at = _cut_either(state, pair, order, end)
            left, right = pieces(pair[longer], at)
            cuts.append((pair[longer], left * right if left.op == "prod" else left + right))
            pair[longer] = right if end == 1 else left
    return state, cuts


def _cut_either(
    state: BinderProof, pair: list[Term], order: tuple[int, int], end: int
) -> tuple[BinderProof, int, Term]:
    def attempt(longer: int) -> tuple[BinderProof, int, Term]:
        at = state.form(pair[1 - longer].args[end] - (1 if end == 1 else 0)).term
        return state.cut(pair[longer], at), longer, at

    with suppress(*DEAD_ENDS):
        return attempt(order[0])
    return attempt(order[1])
