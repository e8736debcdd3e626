"""Terms to text. What the parser made reads back as the very same term."""

from collections.abc import Callable, Sequence

from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import BINDERS, ONE, ZERO, Term, add, call, mul, num, subterms
from symbounds.syntax.notation import UNRESERVED
from symbounds.syntax.numerals import write_number

# How tightly a piece of text holds together.
SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)


def show(item: Term | Relation | Statement) -> str:
    if isinstance(item, Term):
        return _text(item, SUM)
    if isinstance(item, Relation):
        return f"{show(item.left)} {item.op} {show(item.right)}"
    conditions = chains(item.given, show, str)
    if item.integers:
        conditions.append(f"integer {', '.join(sorted(item.integers))}")
    conditions += [f"a sequence {name}" for name in sequences_like_functions(item)]
    conditions += [f"({show_quantified(law)})" for law in item.laws]
    claim = " and ".join(chains(item.conclusions, show, str))
    return f"{claim}, given {' and '.join(conditions)}" if conditions else claim


def sequences_like_functions(statement: Statement) -> list[str]:
    """The sequences that would be taken for built-in functions, unless the statement says what they are."""
    terms = subterms(*sides([*statement.conclusions, *statement.given]))
    return sorted(UNRESERVED & {term.data for term in terms if term.op == "entry"})


def show_quantified(statement: Statement) -> str:
    """For a law or an assumption, whose variables are not those of the claim beside it."""
    names = ", ".join(sorted(statement.variables))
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
        return term.args[0]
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
        return term.data or op, ATOM
    if op == "add":
        return _text(args[0], SIGNED) + "".join(map(_summand, args[1:])), SUM
    if op in ("mul", "inv"):
        factors = args if op == "mul" else (term,)
        first, *rest = (ONE, *factors) if factors[0].op == "inv" else factors
        return _text(first, POWER) + "".join(map(_factor, rest)), PRODUCT
    if op == "pow":
        return f"{_text(args[0], ATOM)}^{_text(args[1], ATOM)}", POWER
    parts = [_text(arg, SUM) for arg in spread(term)]
    if op in BINDERS:
        parts.insert(1, term.data)
    return f"{term.data if op == 'entry' else op}({', '.join(parts)})", ATOM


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
