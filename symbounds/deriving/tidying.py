"""Formulas as a paper would print them. The value is kept, by the signs that the hypotheses give."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from math import lcm

from flint import fmpq

from symbounds.deriving.obligations import as_printed
from symbounds.deriving.problem import Problem
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import exact_value
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, mul, num, subterms
from symbounds.search.forms import Form, summands
from symbounds.syntax import show, tidy

Powers = dict[Term, fmpq]

_MAX_EXPANDED_SIZE = 400  # nodes of a normal form that is still worth tidying
_MAX_GATHERED_POWER = 4  # of a factor that moves inside a logarithm
_LEADING_MINUS = 4  # characters that it counts as, so that ln(1/delta) beats -ln(delta)


def tidied(term: Term, problem: Problem) -> Term:
    """The shortest form that is found. Cancelling may widen its domain, so prove what is said of it after."""
    with suppress(Undecided, ZeroDivisionError):
        term = _Tidier(problem).shortest(term)
    return as_printed(tidy(term))


def length(term: Term) -> int:
    text = show(tidy(term))
    return len(text) + _LEADING_MINUS * (text.startswith("-") + text.count("(-"))


class _Tidier:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._shortest: dict[Term, Term] = {}
        self._arranged: dict[Term, Term] = {}

    def shortest(self, term: Term) -> Term:
        if term not in self._shortest:
            self._shortest[term] = term  # the normal form of an atom is that atom
            self._shortest[term] = min(map(tidy, self._forms(term)), key=length)
        return self._shortest[term]

    def _forms(self, term: Term) -> Iterator[Term]:
        if not term.args or term.data is not None:
            yield term
            return
        inner = Term(term.op, tuple(map(self.shortest, term.args)))
        yield self.arranged(inner)
        yield inner
        form = Form(term, self.problem.context)
        if form.term.size <= _MAX_EXPANDED_SIZE:
            scale, factors = form.factors
            yield self.arranged(mul(num(scale), *[factor**n for factor, n in factors]))
            bottom = form.term_of(form.ratio.bottom)
            yield self.arranged(add(*[monomial / bottom for monomial in form.monomials]))

    def arranged(self, term: Term) -> Term:
        """With like factors, roots and logarithms gathered."""
        if term not in self._arranged:
            self._arranged[term] = tidy(self._arrange(term))
        return self._arranged[term]

    def _arrange(self, term: Term) -> Term:
        if term.op == "add":
            return self._sum(term)
        if term.op in ("mul", "inv", "neg", "sqrt", "exp") or term.op == "pow" and _exponent(term):
            return self._product(*self._powers(term))
        if term.op == "ln":
            return self._sum(term)
        return term if term.data is not None else Term(term.op, tuple(map(self.arranged, term.args)))

    def _is_positive(self, term: Term) -> bool:
        return self.problem.sign(term, strict=False) > 0

    def _powers(self, term: Term) -> tuple[fmpq, Powers]:
        """A number, and the exponent of each other factor."""
        scale, powers = fmpq(1), defaultdict[Term, fmpq](fmpq)
        pending = [(term, fmpq(1))]
        while pending:
            part, n = pending.pop()
            if part.op == "num" and n.q == 1:
                scale *= part.data ** int(n)
            elif part.op == "neg" and n.q == 1:
                pending += [(num(-1), n), (part.args[0], n)]
            elif part.op == "inv":
                pending.append((part.args[0], -n))
            elif part.op == "mul" and (n.q == 1 or all(map(self._is_positive, part.args))):
                pending += [(arg, n) for arg in reversed(part.args)]
            elif (p := _exponent(part)) and (n.q == 1 or self._is_positive(part.args[0])):
                pending.append((part.args[0], n * p))
            elif part.op == "exp":
                powers[call("exp", self.arranged(part.args[0]))] += n
            elif part.op == "add":
                base, opposite = self.arranged(part), self.arranged(_minus(part))
                flips = n.q == 1 and self._is_negative(base, opposite)
                scale *= fmpq(-1) ** int(n) if flips else 1
                powers[opposite if flips else base] += n
            elif part.op == "ln" and n.q == 1 and self.problem.sign(part) < 0:
                scale *= fmpq(-1) ** int(n)
                powers[call("ln", self.arranged(1 / part.args[0]))] += n
            elif part.op == "ln":
                powers[call("ln", self.arranged(part.args[0]))] += n
            else:
                powers[part if _exponent(part) and part is term else self._atom(part)] += n
        return scale, {base: n for base, n in powers.items() if n and base is not ONE}

    def _atom(self, part: Term) -> Term:
        if part.data is not None or not part.args or part.op in ("mul", "neg"):
            return part
        return Term(part.op, tuple(map(self.arranged, part.args)))

    def _is_negative(self, base: Term, opposite: Term) -> bool:
        side = self.problem.sign(base, strict=False)
        return side < 0 if side else length(opposite) < length(base)

    def _product(self, scale: fmpq, powers: Powers) -> Term:
        exponents = [num(n) * base.args[0] for base, n in powers.items() if base.op == "exp"]
        powers = {base: n for base, n in powers.items() if base.op != "exp"}
        if exponents:
            powers[call("exp", self.arranged(add(*exponents)))] = fmpq(1)
        for base in [base for base in powers if base.op == "ln" and base is not _LN2]:
            if powers[base] == -powers.get(_LN2, 0) and _LN2 in powers:
                del powers[_LN2]
                powers[call("log2", *base.args)] = powers.pop(base)
        return min(self._products(scale, powers), key=length)

    def _products(self, scale: fmpq, powers: Powers) -> Iterator[Term]:
        """With the fractional powers apart, and under one root; with the number outside it, and inside."""
        whole = {base: n for base, n in powers.items() if n.q == 1 or not self._is_positive(base)}
        roots = {base: n for base, n in powers.items() if base not in whole}
        degree = lcm(*[int(n.q) for n in roots.values()])
        if roots:
            numbers = [base.data ** int(n * degree) for base, n in roots.items() if base.op == "num"]
            inside = {base: n * degree for base, n in roots.items() if base.op != "num"}
            number = fmpq(1)
            for factor in numbers:
                number *= factor
            for moved in dict.fromkeys([fmpq(1), abs(scale), fmpq(1, scale.q), fmpq(abs(scale.p))]):
                if moved:
                    root = _plain(number * moved**degree, inside)
                    yield _plain(scale / moved, whole | {tidy(root): fmpq(1, degree)})
        yield _plain(scale, powers)

    def _sum(self, term: Term) -> Term:
        parts = [self._powers(part) for part in summands(term)]
        return min(self._sums(parts), key=length)

    def _sums(self, parts: list[tuple[fmpq, Powers]]) -> Iterator[Term]:
        """As it is, and with logarithms that have like coefficients made one."""
        yield add(*[self._product(*part) for part in parts if part[0]])
        others, groups = [], defaultdict[Term, list[tuple[fmpq, Term]]](list)
        for scale, powers in parts:
            logs = [base for base, n in powers.items() if base.op == "ln" and n == 1]
            if logs:
                log = max(logs, key=lambda base: (len(base.variables), base.size))
                rest = self._product(fmpq(1), {base: n for base, n in powers.items() if base is not log})
                groups[rest].append((scale, log.args[0]))
            elif scale:
                others.append(self._product(scale, powers))
        if any(len(logs) > 1 for logs in groups.values()):
            yield add(*others, *[min(self._logarithms(*group), key=length) for group in groups.items()])

    def _logarithms(self, coefficient: Term, logs: list[tuple[fmpq, Term]]) -> Iterator[Term]:
        yield add(*[self.arranged(num(scale) * coefficient * call("ln", inside)) for scale, inside in logs])
        for unit in dict.fromkeys(abs(scale) for scale, _ in logs if scale):
            if all(abs(scale) <= _MAX_GATHERED_POWER * unit for scale, _ in logs):
                product = self.arranged(mul(*[inside ** num(scale / unit) for scale, inside in logs]))
                yield self._product(*self._powers(num(unit) * coefficient * call("ln", product)))


_LN2 = call("ln", num(2))


def _minus(total: Term) -> Term:
    return tidy(add(*[-part for part in summands(total)]))


def _exponent(term: Term) -> fmpq | None:
    """Of a root, or of a power with a rational exponent."""
    if term.op == "sqrt":
        return fmpq(1, 2)
    if term.op != "pow" or any(p.op not in ("num", "mul", "inv", "neg") for p in subterms(term.args[1])):
        return None
    return exact_value(term.args[1])


def _plain(scale: fmpq, powers: Powers) -> Term:
    """Variables come first, then sums, and roots and functions last."""

    def power(base: Term, n: fmpq) -> Term:
        exponent = num(n) if n.q == 1 else num(n.p) / num(n.q)
        return base if n == 1 else call("sqrt", base) if n == fmpq(1, 2) else base**exponent

    def rank(base: Term) -> tuple[bool, bool, int, str]:
        return (
            powers[base].q != 1,
            bool(base.variables),
            0 if base.op == "var" else 1 if base.op == "add" else 2,
            show(base),
        )

    bases = sorted(powers, key=rank)
    above = [num(abs(scale.p))] + [power(base, powers[base]) for base in bases if powers[base] > 0]
    below = [num(scale.q)] + [power(base, -powers[base]) for base in bases if powers[base] < 0]
    size = tidy(mul(*above) / mul(*below))
    return ZERO if not scale else -size if scale < 0 else size
