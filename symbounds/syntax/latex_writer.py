"""Terms to LaTeX, for maths mode with amsmath."""

import re
from collections.abc import Sequence

from symbounds.kernel.binders import BINDERS, ITERATED
from symbounds.kernel.ranges import ends, is_finite
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import LABEL, OUTCOME
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import ONE, ORIGIN, Term, mul, var
from symbounds.syntax.latex_notation import GREEK, Notation
from symbounds.syntax.notation import NOTATION
from symbounds.syntax.numerals import write_number
from symbounds.syntax.printer import (
    ATOM,
    POWER,
    PRODUCT,
    SIGNED,
    SUM,
    as_written,
    chains,
    clauses,
    clauses_of,
    declarations,
    has_no_ends,
    is_compound,
    is_least,
    quantifiers,
    spread,
    variance_of,
    without_minus,
)

__all__ = ["GREEK", "latex", "latex_clauses", "latex_declarations", "terms_of"]

RELATION_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_DECLARED = {
    "integer": r" \in \mathbb{Z}",
    "vector": r" \text{ in an inner product space}",
    "random": r" \text{ random}",
    "independent": r" \text{ independent}",
}


def latex(item: Term | Relation | Statement, notation: Notation | None = None) -> str:
    """`notation` is that of the document that the item stands in. By default it stands alone."""
    return _Writer(notation or Notation(terms_of(item))).write(item)


def latex_clauses(links: Sequence[Relation], notation: Notation) -> list[str]:
    """Each chain or other condition. Independence is among the declarations."""
    links = [link for link in links if link.left.op != "independent"]
    return _Writer(notation).joined(clauses_of(links), alone=False)


def latex_declarations(statement: Statement, notation: Notation) -> list[str]:
    return [", ".join(map(notation, names)) + _DECLARED[kind] for kind, names in declarations(statement)]


def terms_of(item: Term | Relation | Statement) -> list[Term]:
    if isinstance(item, Term):
        return [item]
    if isinstance(item, Relation):
        return [item.left, item.right]
    of_laws = [term for law in item.laws for term in terms_of(law)]
    return [*sides([*item.conclusions, *item.given]), *map(var, item.integers), *of_laws]


class _Writer:
    def __init__(self, notation: Notation) -> None:
        self.name = notation

    def write(self, item: Term | Relation | Statement) -> str:
        if isinstance(item, Term):
            return self.text(item, SUM).strip()
        if isinstance(item, Relation):
            if is_compound(item):
                return self.condition(item.left)
            return f"{self.write(item.left)} {_relation(item.op)} {self.write(item.right)}"
        conditions = latex_clauses(item.given, self.name) + latex_declarations(item, self.name)
        conditions += [_fenced(self.quantifier(law) + self.write(law)) for law in item.laws]
        claim = r" \quad\text{and}\quad ".join(
            self.joined(clauses_of(item.conclusions), alone=not conditions)
        )
        return claim + r" \quad\text{for } " + r",\; ".join(conditions) if conditions else claim

    def joined(self, parts: Sequence[Term | list[Relation]], *, alone: bool) -> list[str]:
        texts = []
        for part in parts:
            if isinstance(part, list):
                texts += chains(part, self.write, _relation)
            else:
                is_clear = alone and len(parts) == 1 or part.op == "exists"
                texts.append(self.clause(part) if is_clear else _fenced(self.clause(part)))
        return texts

    def condition(self, *terms: Term) -> str:
        return r" \text{ and } ".join(self.joined(clauses(terms), alone=True))

    def clause(self, term: Term) -> str:
        if term.op == "or":
            sides = [
                _fenced(self.condition(arg)) if arg.op == "and" else self.condition(arg) for arg in term.args
            ]
            return r" \text{ or } ".join(sides)
        if term.op == "exists":
            return self.write(as_written(term.args[0])) + r" \text{ exists}"
        if term.op == "independent":
            return ", ".join(self.name(member.data) for member in term.args) + _DECLARED[term.op]
        binders, body = quantifiers(term)
        text = _fenced(self.clause(body)) if body.op in ("all", "all_integers") else self.condition(body)
        guards = binders[-1].args[3:]
        where = rf" \text{{ with }} {self.condition(*guards)}" if guards else ""
        return rf"{text} \text{{ for all }} " + r",\, ".join(map(self.range, binders)) + where

    def range(self, binder: Term) -> str:
        name, (low, high), is_integer = self.name(binder.data), ends(binder), BINDERS[binder.op].integer
        if has_no_ends(binder):
            return name + (
                r" \in \mathbb{Z}" if is_integer else "" if binder.op == "all" else r" \in \mathbb{R}"
            )
        if is_integer:
            parts = [
                *([] if low is None else [self.write(low)]),
                r"\dots",
                *([] if high is None else [self.write(high)]),
            ]
            return rf"{name} \in \{{{', '.join(parts)}\}}"
        opener, closer = [end.sort == LABEL for end in binder.args[1:3]]
        return rf"{name} \in " + _fenced(
            ", ".join(self.limits(binder)), "(" if opener else "[", ")" if closer else "]"
        )

    def limits(self, binder: Term) -> tuple[str, str]:
        low, high = ends(binder)
        return r"-\infty" if low is None else self.write(low), r"\infty" if high is None else self.write(high)

    def binder(self, term: Term) -> tuple[str, int]:
        least = is_least(term)
        term = term.args[0] if least else term
        op, body = term.op, term.args[0].args[0] if least else term.args[0]
        if op == "mean":
            if spread_of := variance_of(term):
                return r"\operatorname{Var}" + _fenced(self.write(spread_of)), POWER
            if body.op in CONDITIONS:
                return r"\mathbb{P}" + _fenced(self.condition(body)), POWER
            return r"\mathbb{E}" + _fenced(self.write(body), "[", "]"), POWER
        name, (low, high) = self.name(term.data), self.limits(term)
        if op == "integral":
            return rf"\int_{{{low}}}^{{{high}}} {self.closed(body)} \, \mathrm{{d}}{name}", PRODUCT
        # Nothing else would show that a product sign or a supremum reaches the last of several factors.
        is_sum = BINDERS[op].kind == "linear"
        text = self.text(body, POWER if not is_sum and body.op == "mul" else PRODUCT)
        if is_sum or op in ITERATED:
            return rf"\{'sum' if is_sum else op}_{{{name}={low}}}^{{{high}}} {text}", PRODUCT
        word = ("min" if least else "max") if is_finite(term) else "inf" if least else "sup"
        return rf"\{word}_{{{self.range(term)}}} {text}", PRODUCT

    def closed(self, term: Term) -> str:
        """A factor that does not take in what is written after it."""
        return _fenced(self.write(term)) if _reaches_right(term) else self.text(term, PRODUCT)

    def quantifier(self, law: Statement) -> str:
        names = ", ".join(map(self.name, sorted(law.variables)))
        return rf"\text{{for all }} {names} :\; " if names else ""

    def text(self, term: Term, at_least: int) -> str:
        text, strength = self.written(term)
        return text if strength >= at_least else _fenced(text)

    def written(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if positive := without_minus(term):
            return "-" + self.text(positive, PRODUCT), SIGNED
        if op == "num":
            return _number(write_number(term.data))
        if not args:
            return "0" if term is ORIGIN else self.name(term.data or op), ATOM
        if op in CONDITIONS:
            return r"\mathbf{1}" + _fenced(self.condition(term), "[", "]"), POWER
        if op == "add":
            return self.text(args[0], SUM) + "".join(map(self.summand, args[1:])), SUM
        if op in ("mul", "inv"):
            return self.product(term)
        if op == "pow":
            base = self.text(args[0], ATOM)
            is_marked = base.endswith(("^{*}", "'"))  # that is a superscript already
            return f"{_fenced(base) if is_marked else base}^{{{self.exponent(args[1])}}}", POWER
        if op in BINDERS or op == "neg":
            return self.binder(term)
        return self.function(term)

    def summand(self, term: Term) -> str:
        positive = without_minus(term)
        return f" - {self.text(positive, PRODUCT)}" if positive else f" + {self.text(term, PRODUCT)}"

    def exponent(self, term: Term) -> str:
        if term.op == "mul" and [arg.op for arg in term.args[1:]] == ["inv"] and term.size == 4:
            return f"{self.text(term.args[0], ATOM)}/{self.text(term.args[1].args[0], ATOM)}"
        return self.write(term)

    def product(self, term: Term) -> tuple[str, int]:
        """Each division takes the factors before it as its numerator: 2/m*x is (2/m) x."""
        pieces: list[tuple[str, Term]] = []
        above: list[Term] = []
        below: list[Term] = []

        def close_fraction() -> None:
            pieces.append((rf"\frac{{{self.write(mul(*above))}}}{{{self.write(mul(*below))}}}", ONE))
            above.clear()
            below.clear()

        for factor in _factors(term):
            if below and factor.op != "inv":
                close_fraction()
            if factor.op == "inv":
                below.append(factor.args[0])
            else:
                above.append(factor)
        if below:
            close_fraction()
        pieces += [(self.text(factor, PRODUCT), factor) for factor in above]

        text = ""
        for place, (piece, factor) in enumerate(pieces):
            if place < len(pieces) - 1 and _reaches_right(factor):
                piece = _fenced(piece)
            # A number after anything, a fraction after a number, and a bracket after a name would be misread.
            after_name = place > 0 and _ends_in_name(pieces[place - 1][1])
            is_misread = re.match(r"\d|\\frac", piece) or after_name and re.match(r"(\\left)?\(", piece)
            text += ((r" \cdot " if is_misread else r" \, ") if text else "") + piece
        return text, PRODUCT

    def function(self, term: Term) -> tuple[str, int]:
        if term.op == "factorial":
            return self.text(term.args[0], ATOM) + "!", POWER
        op, parts = term.op, [self.write(arg) for arg in spread(term) if arg.sort != OUTCOME]
        if op == "entry":
            name = self.name(term.data)
            if not parts:
                return name, ATOM
            if term.data in self.name.applied:
                return name + _fenced(", ".join(parts)), ATOM
            return f"{name if name.lstrip(chr(92)).isalpha() else f'{{{name}}}'}_{{{', '.join(parts)}}}", ATOM
        if op == "log":
            return rf"\log_{{{parts[1]}}}{_fenced(parts[0])}", POWER
        if op == "dot":
            return _fenced(", ".join(parts), r"\langle ", r"\rangle "), ATOM
        if op == "norm":
            return _fenced(parts[0], r"\lVert ", r"\rVert "), ATOM
        form = op in NOTATION and NOTATION[op].latex or r"\operatorname{" + op.replace("_", r"\_") + "}"
        if "#" not in form:
            return form + _fenced(", ".join(parts)), POWER
        return re.sub(r"#(\d)", lambda place: parts[int(place[1]) - 1], form), POWER if op == "sqrt" else ATOM


def _relation(op: str) -> str:
    return RELATION_SIGNS.get(op, op)


def _fenced(text: str, opener: str = "(", closer: str = ")") -> str:
    is_tall = re.search(r"\\(frac|sum|prod|int|binom|sqrt|left)", text)
    return rf"\left{opener}{text}\right{closer}" if is_tall else opener + text + closer


def _number(text: str) -> tuple[str, int]:
    if "/" in text:
        return r"\frac{{{}}}{{{}}}".format(*text.split("/")), POWER
    mantissa, _, exponent = text.partition("e")
    if not exponent:
        return text, ATOM
    return (
        (f"10^{{{exponent}}}", POWER)
        if mantissa == "1"
        else (rf"{mantissa} \cdot 10^{{{exponent}}}", PRODUCT)
    )


def _factors(term: Term) -> list[Term]:
    if term.op != "mul":
        return [term]
    first = term.args[0]
    is_plain_product = first.op == "mul" and not without_minus(first)
    return [*(_factors(first) if is_plain_product else [first]), *term.args[1:]]


def _reaches_right(term: Term) -> bool:
    """Whether a sign such as that of a sum would take in a factor written after it."""
    return (
        term.op in BINDERS
        and term.op != "mean"
        or is_least(term)
        or term.op == "mul"
        and _reaches_right(term.args[-1])
    )


def _ends_in_name(term: Term) -> bool:
    if term.op in ("mul", "pow"):
        return _ends_in_name(term.args[-1 if term.op == "mul" else 0])
    return term.op in ("var", "entry", "e", "pi")
