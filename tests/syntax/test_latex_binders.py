"""Series, integrals, extremes, means, norms and indicators in LaTeX, read and written."""

import pytest

import symbounds as sb
from symbounds.errors import InputError
from symbounds.syntax import latex
from symbounds.syntax.latex_reader import from_latex

READ = r"""
\sum_{k=0}^\infty \frac{x^k}{k!}              ¦ sum(x^k/factorial(k), k = 0..oo)
\sum_{k \ge 1} a_k                            ¦ sum(a(k), k = 1..oo)
\sum_{0 \le i < n} \sum_{j \in [m]} K_{i,j}   ¦ sum(sum(K(i, j), j, 1, m), i, 0, n - 1)
\int_0^1 \ln x \, dx                          ¦ integral(ln(x), x in [0, 1])
\int_{-\infty}^{+\infty} e^{-t^2} \mathrm{d}t ¦ integral(e^(-t^2), t in (-oo, oo))
\int_0^d \sqrt{d u}\,du + 1                   ¦ integral(sqrt(d*u), u in [0, d]) + 1
\int_0^1 \int_0^x y \, dy \, dx               ¦ integral(integral(y, y in [0, x]), x in [0, 1])
\max_{1 \le i \le n} a_i + b                  ¦ max(a(i), i = 1..n) + b
\min_{t=1,\dots,T} a_t                        ¦ min(a(t), t = 1..T)
\sup_{x \in [0, 1)} x^2                       ¦ sup(x^2, x in [0, 1))
\inf_{\lambda > 0} (\lambda + 1/\lambda)      ¦ inf(lambda + 1/lambda, lambda in (0, oo))
\sup_{n \geq 1} 1/n                           ¦ sup(1/n, n = 1..oo)
\mathbb{E}[X]^2 \le \mathbb E X^2             ¦ E[X]^2 <= E[X^2]
\mathbb{E}|X - \mathbb{E}X|                   ¦ E[abs(X - E[X])]
\mathbb{E}X\,\mathbb{E}Y                      ¦ E[X]*E[Y]
\Pr\left[|X| \ge t\right] \le \mathrm{Var}(X)/t^2 ¦ P(abs(X) >= t) <= Var(X)/t^2
\mathbb{P}(X > 0, Y > 0)                      ¦ P(X > 0 and Y > 0)
\mathbb{P}\{X > 0 \text{ or } Y > 0\}         ¦ P(X > 0 or Y > 0)
\mathbf{1}_{\{x > 0\}} + \mathbb{I}[y \ne 0]  ¦ ind(x > 0) + ind(y != 0)
\langle u, v\rangle \le \|u\| \, \|v\|_2      ¦ dot(u, v) <= norm(u)*norm(v)
\left\| \sum_{t=1}^T g_t \right\|^2_2         ¦ norm(sum(g(t), t, 1, T))^2
"""
REFUSED = r"""
\mathbb{E}(X - m)^2         ¦ ambiguous
\mathbb{E}(X - a)(Y - b)    ¦ ambiguous
\mathbb{E} X Y              ¦ ambiguous
\mathbb{E} X \ln X          ¦ ambiguous
\mathbb{E} X \mathbf{1}[X > 0] ¦ ambiguous
\ln 2 \mathbb{E}[X]         ¦ ambiguous
\mathbb{E}[X \mid Y]        ¦ Conditional
\mathbb{E}[X | Y]           ¦ Conditional
\mathbb{E}_S[X]             ¦ no script
\mathbb{E}[X] + E           ¦ both
\Pr(A)                      ¦ relation
\|x\|_1                     ¦ one inner product
\|x\|_\infty                ¦ one inner product
\sup_{0 \le t \le 1} t      ¦ integer or real
\sup_{f \in F} f            ¦ set
\max_{i} a_i                ¦ limits
\max_{i \in [n]} a_i c      ¦ ambiguous
\max_{i \in [n]} a_i + b_i  ¦ used after
\max_{i=1,3,\dots,n} a_i    ¦ steps of 1
\int x \, dx                ¦ both limits
\int_0^1 \frac{dx}{x}       ¦ dx last
\int_0^1 x \, d\mu(x)       ¦ measure
\int_0^1 2 d x \, dx        ¦ d may be a number
\int_1^0 x \, dx            ¦ downward
\prod_{i=1}^\infty a_i      ¦ product to infinity
\lim_{n} a_n                ¦ Limits
\nabla f                    ¦ Derivatives
"""


def rows(table):
    return [[cell.strip() for cell in line.split("¦")] for line in table.strip().splitlines()]


@pytest.mark.parametrize(("source", "formula"), rows(READ))
def test_a_manuscripts_notation_is_read(source, formula):
    assert from_latex(source).formula == formula


@pytest.mark.parametrize(("source", "message"), rows(REFUSED))
def test_what_has_two_readings_or_none_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        from_latex(source)


@pytest.mark.parametrize(
    "text",
    [
        "sum(1/i^2, i = 1..oo)*integral(X + t, t in [0, oo)) <= E[X]^2 + Var(X)",
        "min(a(i), i = 1..n) - sup(x^2, x in (0, 1]) <= P(X > 0 or X < -1)",
        "dot(u, 2*u)*ind(X > 0) <= norm(u)^2",
    ],
)
def test_what_is_typeset_reads_back(text):
    kinds = {
        "random": "X",
        "vectors": ["u"] if "(u" in text else [],
        "functions": ["a"] if "a(i" in text else [],
    }
    (conclusion,) = sb.Claim(text, **kinds)._statement.conclusions
    assert from_latex(latex(conclusion)).formula == text


def test_a_typeset_claim_shows_its_declarations_and_what_is_assumed_to_exist():
    claim = sb.Claim("E[X*Y] = 0", given=["E[X] exists", "Y > 0"], random="X, Y", independent="X, Y")
    for words in (r"\text{ exists}", r"X, Y \text{ random}", r"X, Y \text{ independent}"):
        assert words in latex(claim._statement)
    assert all(word in claim._repr_html_() for word in ("exists", "random", "independent"))
