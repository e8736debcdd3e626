"""Fuzz the readers of formulas, claims and LaTeX: python benchmarks/fuzz_formulas.py [INPUTS-EACH] [SEED]

Every input must be refused with an InputError, or be read; what is read must print and read back unchanged.
"""

import random
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from symbounds import Claim, InputError
from symbounds.syntax import as_relations, as_term, latex, show, vocabulary
from symbounds.syntax.latex_reader import from_latex

Attempt = Callable[[str], Callable[[], bool]]  # reads a text, and gives the check of what it read

LET = {"f(t)": "t^2 + k", "k": "1/3", "paper.thm1.2(a, b)": "a/b"}
# With no record of spellings, each input stands alone.
NAMES = replace(vocabulary(LET, log_base=2, sequences=["s"]), spellings=None)
FORMULA_ATOMS = ["x", "δ", "λ₂", "e", "π", "k", "i", "0", "2", "0.25", "1e-400", "1e99999", "c′", "½"]
FORMULA_FORMS = [
    *["@+@", "@ − @", "@*@", "@/@", "@^@", "-@", "(@)", "[@]", "|@|", "⌊@⌋", "√@", "@²", "@!", "@ @", "2@"],
    *["ln(@)", "log(@)", "ln @", "log_3(@)", "min(@,@)", "f(@)", "s(@)", "paper.thm1.2(@,@)", "sum(@,i,@,@)"],
]
DECLARED = {"functions": {"a", "K"}, "vectors": {"u", "g"}, "random": {"X", "Z"}, "integers": {"n"}}
BINDER_ATOMS = ["x", "i", "n", "0", "1", "X", "Z(i)", "a(i)", "norm(u)", "dot(u, g(u))", "oo", "E", "sup"]
BINDER_FORMS = [
    *["@+@", "@*@", "-@", "@/@", "(@)^2", "a(@)", "K(@, @)", "Z(@)", "norm(@*u - g(0))", "dot(E[(@)*u], u)"],
    *["sum(@, i = @..@)", "sum(@, i = 0..oo)", "prod(@, n = 1..n)", "max(@, i = 1..@)", "min(@, x = @..n)"],
    *["integral(@, x, @, @)", "integral(@, x in (-oo, @])", "sup(@, x in [@, @))", "inf(@, i = @..oo)"],
    *["E[@]", "E(@)", "Var(@)", "P(@ > @)", "ind(@ <= @ or @ != @ and x > 0)", "Phi(@)", "kl(@, @)"],
]
CLAIM_FORMS = [
    *["@ <= @", "@ < @ = @", "@ > 0 or @ > 0", "(@ > 0 or x < 1) and @ > 0", "E[@] exists", "u = (@)*u"],
    *["@ >= @ for i = @..@", "@ > 0 for all x, u where @ > x", "@ = 0 for x in (0, @], all integers i"],
    *["(@ > 0 for i = 1..n) and @ > 0", "(@ >= 0 for x in [0, i]) for i = 0..oo"],
]
LATEX_ATOMS = [
    "x",
    "n",
    "i",
    "e",
    "2",
    "13",
    "0.5",
    r"\delta ",
    r"\pi ",
    "k^*",
    r"\hat{t}",
    r"\mathrm{KL}",
    "a_1",
]
LATEX_FORMS = [
    *["@+@", "@-@", "@ @", "@/@", "@^{@}", "@^@", "a_{@}", "(@)", "{@}", "|@|", "@!", "g(@,@)", "b(@)"],
    *[r"@\cdot @", r"\frac{@}{@}", r"\sqrt{@}", r"\sqrt[@]{@}", r"\ln @", r"\log_2(@)", r"\log^{@}(@)"],
    *[r"\left|@\right|", r"\lceil @\rceil ", r"\binom{@}{@}", r"{@\over @}", r"\min\{@,@\}"],
    *[r"\sum_{i=1}^{@} @", r"\prod_{i=@}^n @", r"a_1\cdots a_{@}", r"a_1+\dots+a_{@}"],
]
NOISE = "()[]{}|\\^_,.;'!<>=&$%+-*/ 019exE\n\x00\x1b²⁻ⁿ₂√π≤"


def filled(form: str, part: Callable[[], str]) -> str:
    return re.sub("@", lambda _: part(), form)


def grown(rng: random.Random, atoms: list[str], forms: list[str], depth: int) -> str:
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(atoms)
    return filled(rng.choice(forms), lambda: grown(rng, atoms, forms, depth - 1))


def damaged(rng: random.Random, text: str) -> str:
    for _ in range(rng.choice([0, 0, 1, 1, 2, 5])):
        start = rng.randrange(len(text) + 1)
        any_character = chr(rng.randrange(rng.choice([0x400, 0x2400, 0x20000])))
        patch = rng.choice(
            ["", rng.choice(NOISE), rng.choice(NOISE), any_character, text[start // 2 : start]]
        )
        text = text[:start] + patch + text[start + rng.randrange(3) :]
    return text


def try_formula(text: str) -> Callable[[], bool]:
    term = as_relations(text, NAMES)[0].left if "<" in text else as_term(text, NAMES)
    return lambda: as_term(show(term), NAMES) is term and latex(term).count("{") == latex(term).count("}")


def _claim(text: str) -> Claim:
    """It declares just the names that it has, since any other declaration is refused."""
    words = set(re.findall("[A-Za-z]+", text))
    return Claim(text, **{kind: sorted(names & words) for kind, names in DECLARED.items()})


def try_claim(text: str) -> Callable[[], bool]:
    statement = _claim(text)._statement
    printed = show(statement).partition(", given ")[0]
    return lambda: _claim(printed)._statement.conclusions == statement.conclusions


def grown_claim(rng: random.Random, depth: int) -> str:
    return filled(rng.choice(CLAIM_FORMS), lambda: grown(rng, BINDER_ATOMS, BINDER_FORMS, depth - 1))


def try_latex(text: str) -> Callable[[], bool]:
    result = from_latex(text, vocabulary(log_base=2))

    def reads_back() -> bool:
        names = vocabulary(sequences=result.sequences)
        if any(sign in result.formula for sign in "<>="):
            return bool(as_relations(result.formula, names))
        term = as_term(result.formula, names)
        return show(term) == result.formula and term.variables == set(result.variables)

    return (lambda: True) if result.functions else reads_back


# Each reader, and how to grow an input for it of some depth.
READERS: dict[Attempt, Callable[[random.Random, int], str]] = {
    try_formula: lambda rng, depth: grown(rng, FORMULA_ATOMS, FORMULA_FORMS, depth),
    try_claim: grown_claim,
    try_latex: lambda rng, depth: grown(rng, LATEX_ATOMS, LATEX_FORMS, depth),
}


def fuzz(attempt: Attempt, count: int, seed: int) -> int:
    rng, outcomes, slowest = random.Random(seed), Counter[str](), 0.0
    for _ in range(count):
        text = damaged(rng, READERS[attempt](rng, rng.randrange(1, 5)))
        start, check = time.process_time(), None
        try:
            check = attempt(text)
            outcome = "read" if check() else "failed"
        except Exception as error:
            outcome = "refused" if check is None and isinstance(error, InputError) else "failed"
        slowest = max(slowest, time.process_time() - start)
        outcomes[outcome] += 1
        if outcome == "failed" and outcomes[outcome] <= 20:
            print(f"  failed on {text!a}")
    counts = ", ".join(f"{outcomes[name]:,} {name}" for name in ("read", "refused", "failed"))
    print(f"{attempt.__name__[4:]}: {count:,} inputs, {counts}; slowest {slowest * 1000:.0f} ms")
    return outcomes["failed"]


def main(count: int = 100_000, seed: int = 0) -> bool:
    return sum(fuzz(attempt, count, seed) for attempt in READERS) > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
