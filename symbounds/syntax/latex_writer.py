"""Terms to LaTeX, for maths mode with amsmath."""

import re

from symbounds.kernel.binders import ITERATED
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import ONE, Term, mul, var
from symbounds.syntax.latex_notation import GREEK, Notation
from symbounds.syntax.notation import NOTATION
from symbounds.syntax.numerals import write_number
from symbounds.syntax.printer import ATOM, POWER, PRODUCT, SIGNED, SUM, chains, spread, without_minus

__all__ = ["GREEK", "latex", "terms_of"]

RELATION_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}


def latex(item: Term | Relation | Statement, notation: Notation | None = None) -> str:
    """`notation` is that of the document that the item stands in. By default it stands alone."""
    return _Writer(notation or Notation(terms_of(item))).write(item)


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
            return f"{self.write(item.left)} {_relation(item.op)} {self.write(item.right)}"
        conditions = chains(item.given, self.write, _relation)
        if item.integers:
            conditions.append(", ".join(map(self.name, sorted(item.integers))) + r" \in \mathbb{Z}")
        conditions += [_fenced(self.quantifier(law) + self.write(law)) for law in item.laws]
        claim = r" \quad\text{and}\quad ".join(chains(item.conclusions, self.write, _relation))
        return claim + r" \quad\text{for } " + r",\; ".join(conditions) if conditions else claim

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
            return self.name(term.data or op), ATOM
        if op == "add":
            return self.text(args[0], SUM) + "".join(map(self.summand, args[1:])), SUM
        if op in ("mul", "inv"):
            return self.product(term)
        if op == "pow":
            base = self.text(args[0], ATOM)
            is_marked = base.endswith(("^{*}", "'"))  # that is a superscript already
            return f"{_fenced(base) if is_marked else base}^{{{self.exponent(args[1])}}}", POWER
        if op in ITERATED:
            limits = f"_{{{self.name(term.data)}={self.write(args[1])}}}^{{{self.write(args[2])}}}"
            # Nothing else would show that a product sign reaches the last of several factors.
            body = self.text(args[0], POWER if op == "prod" and args[0].op == "mul" else PRODUCT)
            return f"\\{op}{limits} {body}", PRODUCT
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
        op, parts = term.op, [self.write(arg) for arg in spread(term) if term.op != "factorial"]
        if op == "factorial":
            return self.text(term.args[0], ATOM) + "!", POWER
        if op == "entry":
            name = self.name(term.data)
            return f"{name if name.lstrip(chr(92)).isalpha() else f'{{{name}}}'}_{{{parts[0]}}}", ATOM
        if op == "log":
            return rf"\log_{{{parts[1]}}}{_fenced(parts[0])}", POWER
        form = NOTATION[op].latex or r"\operatorname{" + op.replace("_", r"\_") + "}"
        if "#" not in form:
            return form + _fenced(", ".join(parts)), POWER
        return re.sub(r"#(\d)", lambda place: parts[int(place[1]) - 1], form), POWER if op == "sqrt" else ATOM


def _relation(op: str) -> str:
    return RELATION_SIGNS.get(op, op)


def _fenced(text: str, opener: str = "(", closer: str = ")") -> str:
    is_tall = re.search(r"\\(frac|sum|prod|binom|sqrt|left)", text)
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
    """Whether a sum or product sign in the term would take in a factor written after it."""
    return term.op in ITERATED or term.op == "mul" and _reaches_right(term.args[-1])


def _ends_in_name(term: Term) -> bool:
    if term.op in ("mul", "pow"):
        return _ends_in_name(term.args[-1 if term.op == "mul" else 0])
    return term.op in ("var", "entry", "e", "pi")
