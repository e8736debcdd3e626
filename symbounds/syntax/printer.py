"""Terms to text. What the parser made reads back as the very same term."""

from collections.abc import Callable, Iterable, Sequence

from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.ranges import ends, is_finite, with_body
from symbounds.kernel.signatures import ASSERTIONS, COMPARISONS, CONDITIONS
from symbounds.kernel.sorts import LABEL, OUTCOME, VECTOR, sort_of_name, unmarked
from symbounds.kernel.statements import Relation, Statement, as_condition, asserted, sides
from symbounds.kernel.terms import INFINITY, NAMED, ONE, ORIGIN, ZERO, Term, add, call, mul, num, subterms
from symbounds.syntax.notation import OPERATOR_WORDS, UNRESERVED
from symbounds.syntax.numerals import write_number

# How tightly a piece of text holds together.
SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)


def show(item: Term | Relation | Statement) -> str:
    if isinstance(item, Term):
        return _text(item, SUM)
    if isinstance(item, Relation):
        return (
            _condition(item.left) if is_compound(item) else f"{show(item.left)} {item.op} {show(item.right)}"
        )
    hypotheses = [link for link in item.given if link.left.op != "independent"]
    conditions = _joined(clauses_of(hypotheses), alone=False)
    conditions += [f"{kind} {', '.join(names)}" for kind, names in declarations(item)]
    conditions += [f"a sequence {name}" for name in doubtful_sequences(item)]
    conditions += [f"({show_quantified(law)})" for law in item.laws]
    claim = " and ".join(_joined(clauses_of(item.conclusions), alone=True))
    return f"{claim}, given {' and '.join(conditions)}" if conditions else claim


def doubtful_sequences(statement: Statement) -> list[str]:
    """The sequences that would be taken for something else, unless the statement says what they are."""
    terms = list(subterms(*sides([*statement.conclusions, *statement.given])))
    plain = {term.data for term in terms if term.op == "entry" and term.args[0].sort != OUTCOME}
    bound = {term.data for term in terms if term.op in BINDERS and term.op != "exists"}
    return sorted(name for name in plain & (UNRESERVED | OPERATOR_WORDS | bound) if name == unmarked(name))


def is_compound(relation: Relation) -> bool:
    """Whether the relation only asserts a condition that is no chain of comparisons."""
    return relation.left.op in ("or", *ASSERTIONS) and as_condition(relation) is relation.left


def declarations(statement: Statement) -> list[tuple[str, list[str]]]:
    """What the names are, where a formula alone does not show it."""
    terms = list(subterms(*sides(statement.conclusions + statement.given)))
    kinds = {
        "integer": statement.integers,
        "vector": {t.data for t in terms if t.op in NAMED and sort_of_name(t.data) == VECTOR},
        "random": {t.data for t in terms if t.op == "entry" and t.args[0].sort == OUTCOME},
    }
    groups = [link.left.args for link in statement.given if link.left.op == "independent"]
    found = [*kinds.items(), *[("independent", {member.data for member in group}) for group in groups]]
    return [(kind, sorted(map(unmarked, names))) for kind, names in found if names]


def is_sure(condition: Term) -> bool:
    """Whether this says that its body holds at every outcome, which goes without saying."""
    return condition.op == "all" and sort_of_name(condition.data) == OUTCOME and len(condition.args) == 3


def clauses(conditions: Iterable[Term]) -> list[Term | list[Relation]]:
    """What `and` joins: each run of comparisons, which may form chains, and each other condition."""
    found: list[Term | list[Relation]] = []
    waiting = list(conditions)[::-1]
    while waiting:
        term = waiting.pop()
        if term.op == "and" or is_sure(term):
            waiting += term.args[::-1] if term.op == "and" else term.args[:1]
        elif term.op not in COMPARISONS:
            found.append(term)
        elif found and isinstance(found[-1], list):
            found[-1] += asserted(term)
        else:
            found.append(list(asserted(term)))
    return found


def clauses_of(links: Iterable[Relation]) -> list[Term | list[Relation]]:
    found: list[Term | list[Relation]] = []
    for link in links:
        for clause in clauses([link.left]) if is_compound(link) else [[link]]:
            if found and isinstance(found[-1], list) and isinstance(clause, list):
                found[-1] += clause
            else:
                found.append(clause)
    return found


def _joined(parts: Sequence[Term | list[Relation]], *, alone: bool) -> list[str]:
    """The texts to put `and` between."""
    texts = []
    for part in parts:
        if isinstance(part, list):
            texts += chains(part, show, str)
        else:
            texts.append(_clause(part) if alone and len(parts) == 1 else f"({_clause(part)})")
    return texts


def _condition(*terms: Term) -> str:
    return " and ".join(_joined(clauses(terms), alone=True))


def _clause(term: Term) -> str:
    op, args = term.op, term.args
    if op == "or":
        left, right = map(_condition, args)
        return f"{left} or ({right})" if args[1].op == op else f"{left} or {right}"
    if op == "exists":
        return f"{show(as_written(args[0]))} exists"
    if op == "independent":
        return f"independent {', '.join(unmarked(member.data) for member in args)}"
    binders, body = quantifiers(term)
    ranges, opened = [], ""
    for binder in binders:
        words = ("all integers " if BINDERS[binder.op].integer else "all ") if has_no_ends(binder) else ""
        ranges.append(("" if words == opened else words) + unmarked(binder.data) if words else _range(binder))
        opened = words
    text = f"({_clause(body)})" if body.op in ("all", "all_integers") else _condition(body)
    guards = binders[-1].args[3:]
    return f"{text} for {', '.join(ranges)}{f' where {_condition(*guards)}' if guards else ''}"


def quantifiers(term: Term) -> tuple[list[Term], Term]:
    """The quantifiers that one `for` can list, of which only the last has guards, and their body."""
    binders: list[Term] = []
    while term.op in ("all", "all_integers") and (is_sure(term) or not (binders and binders[-1].args[3:])):
        binders += [] if is_sure(term) else [term]
        term = term.args[0]
    return binders, term


def has_no_ends(binder: Term) -> bool:
    return binder.args[1] is binder.args[2] is INFINITY


def as_written(binder: Term) -> Term:
    """An infimum in place of the supremum that stands for it."""
    return -binder if is_least(-binder) else binder


def operator_word(term: Term) -> str:
    """The unreserved word that this node is printed with, if any."""
    if term.op == "mean":
        return "Var" if variance_of(term) else "P" if term.args[0].op in CONDITIONS else "E"
    if term.op in ("sup", "sup_integers") or is_least(term):
        is_low = is_least(term)
        return "" if is_finite(term.args[0] if is_low else term) else "inf" if is_low else "sup"
    return term.op if term.op in ("dot", "norm", "integral") else ""


def _range(binder: Term) -> str:
    low, high = ends(binder)
    first, last = "-oo" if low is None else show(low), "oo" if high is None else show(high)
    if BINDERS[binder.op].integer:
        return f"{binder.data} = {first}..{last}"
    opener, closer = [end.sort == LABEL for end in binder.args[1:3]]
    return f"{binder.data} in {'(' if opener else '['}{first}, {last}{')' if closer else ']'}"


def is_least(term: Term) -> bool:
    """Whether this is how an infimum is written: -sup(-t). But -sup(inf(t)) is left as it is."""
    if term.op != "neg" or term.args[0].op not in ("sup", "sup_integers"):
        return False
    return term.args[0].args[0].op == "neg" and not is_least(term.args[0].args[0])


def variance_of(term: Term) -> Term | None:
    """The t of E[(t - E[t])^2]."""
    if term.op == "mean" and term.args[0].op == "pow" and term.args[0].args[0].op == "add":
        first = term.args[0].args[0].args[0]
        if term.args[0] is (first - with_body(term, first)) ** 2:
            return first
    return None


def _binder(term: Term, least: bool = False) -> str:
    op, body = term.op, term.args[0].args[0] if least else term.args[0]
    if op in ITERATED:
        return f"{op}({show(body)}, {term.data}, {show(term.args[1])}, {show(term.args[2])})"
    if op == "mean":
        if spread_of := variance_of(term):
            return f"Var({show(spread_of)})"
        return f"P({_condition(body)})" if body.op in CONDITIONS else f"E[{show(body)}]"
    if BINDERS[op].kind == "supremum":
        op = ("min" if least else "max") if is_finite(term) else "inf" if least else "sup"
    return f"{'sum' if op == 'series' else op}({show(body)}, {_range(term)})"


def show_quantified(statement: Statement) -> str:
    """For a law or an assumption, whose variables are not those of the claim beside it."""
    names = ", ".join(sorted(map(unmarked, statement.variables)))
    return f"for all {names}: {show(statement)}" if names else show(statement)


def chains(links: Sequence[Relation], side: Callable[[Term], str], sign: Callable[[str], str]) -> list[str]:
    """Relations as text, with consecutive links that share a side and a direction joined up."""
    texts: list[str] = []
    shared, directions = None, set[str]()
    for link in links:
        directions.add(link.op[0])
        if link.left is not shared or "!" in directions or {"<", ">"} <= directions:
            texts.append(side(link.left))
            directions = {link.op[0]}
        texts[-1] += f" {sign(link.op)} {side(link.right)}"
        shared = link.right
    return texts


def without_minus(term: Term) -> Term | None:
    """What follows the minus sign, if the term is written with one in front."""
    if term.op == "neg":
        return None if is_least(term) else term.args[0]
    if term.op == "num" and term.data < 0:
        return num(-term.data)
    if term.op == "mul" and term.args[0].op == "num" and term.args[0].data < 0:
        coefficient, *rest = term.args
        return mul(*[num(-coefficient.data)] * (coefficient.data != -1), *rest)
    return None


def spread(term: Term) -> list[Term]:
    """A function's arguments, with min(a, min(b, c)) as min(a, b, c)."""
    args = list(term.args)
    while term.op in ("min", "max") and args[-1].op == term.op:
        args[-1:] = args[-1].args
    return args


def _text(term: Term, at_least: int) -> str:
    text, strength = _written(term)
    return text if strength >= at_least else f"({text})"


def _written(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if positive := without_minus(term):
        return "-" + _text(positive, PRODUCT), SIGNED
    if op == "num":
        text = write_number(term.data)
        return text, PRODUCT if "/" in text else POWER if "e" in text else ATOM
    if not args:
        return "0" if term is ORIGIN else unmarked(term.data or op), ATOM
    if op in CONDITIONS:
        return f"ind({_condition(term)})", ATOM
    if op in BINDERS or op == "neg":
        return _binder(args[0], least=True) if op == "neg" else _binder(term), ATOM
    if op == "add":
        return _text(args[0], SIGNED) + "".join(map(_summand, args[1:])), SUM
    if op in ("mul", "inv"):
        factors = args if op == "mul" else (term,)
        first, *rest = (ONE, *factors) if factors[0].op == "inv" else factors
        return _text(first, POWER) + "".join(map(_factor, rest)), PRODUCT
    if op == "pow":
        return f"{_text(args[0], ATOM)}^{_text(args[1], ATOM)}", POWER
    name, parts = unmarked(term.data or op), [_text(arg, SUM) for arg in spread(term) if arg.sort != OUTCOME]
    return f"{name}({', '.join(parts)})" if parts else name, ATOM


def _summand(term: Term) -> str:
    positive = without_minus(term)
    return f" - {_text(positive, PRODUCT)}" if positive else f" + {_text(term, PRODUCT)}"


def _factor(term: Term) -> str:
    return "/" + _text(term.args[0], POWER) if term.op == "inv" else "*" + _text(term, POWER)


def tidy(term: Term) -> Term:
    """A machine-made term as a person would write it, with the same value and domain.

    Sums and products are flattened, signs move outward, fractions get one line, and +0 and *1 go.
    """
    done: dict[Term, Term] = {}
    for node in subterms(term):
        args = [done[arg] for arg in node.args]
        if node.op == "add":
            done[node] = _tidy_sum(args)
        elif node.op == "mul":
            done[node] = _tidy_product(args)
        elif node.op == "neg":
            done[node] = ZERO if args[0] is ZERO else without_minus(args[0]) or -args[0]
        elif node.op == "pow" and args[1] is ONE:
            done[node] = args[0]
        else:
            done[node] = Term(node.op, tuple(args), node.data)
    return done[term]


def _tidy_sum(args: list[Term]) -> Term:
    terms = [part for arg in args for part in (arg.args if arg.op == "add" else [arg]) if part is not ZERO]
    first_positive = next((place for place, part in enumerate(terms) if not without_minus(part)), 0)
    return add(
        *terms[first_positive : first_positive + 1], *terms[:first_positive], *terms[first_positive + 1 :]
    )


def _tidy_product(args: list[Term]) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    negative, pending = False, args[::-1]
    while pending:
        factor = pending.pop()
        if positive := without_minus(factor):
            negative = not negative
            pending.append(positive)
        elif factor.op == "mul":
            pending += factor.args[::-1]
        elif factor.op == "inv":
            below += factor.args[0].args if factor.args[0].op == "mul" else factor.args
        elif factor.op == "num" and len(str(factor.data)) <= len(write_number(factor.data)):
            above.append(num(factor.data.p))
            below.insert(0, num(factor.data.q))
        else:
            above.append(factor)
    above, below = ([factor for factor in side if factor is not ONE] for side in (above, below))
    product = mul(*(above or [ONE]), *[call("inv", mul(*below))] * bool(below))
    return -product if negative else product
