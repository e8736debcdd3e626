"""LaTeX as authors write it."""

import pytest

from symbounds import InputError
from symbounds.syntax import vocabulary
from symbounds.syntax.latex_reader import from_latex

BASE_2 = vocabulary(log_base=2)


@pytest.mark.parametrize(
    ("source", "formula"),
    [
        (r"\frac{x}{x} + \sqrt{x}^2", "x/x + sqrt(x)^2"),
        (r"\tfrac12 + \sqrt[3]{0.1}", "1/2 + 0.1^(1/3)"),
        (r"2em", "2*e*m"),
        (r"$\log_2 n \leq \lceil \ln x \rceil$.", "log2(n) <= ceil(ln(x))"),
        (r"\log^2 m \log \frac{1}{\delta}", "log2(m)^2*log2(1/delta)"),
        (r"\ln\ln n + \log_{b}(x) + ln(y)", "ln(ln(n)) + log(x, b) + ln(y)"),
        (r"\binom nk {n \choose 2} 2^{-d}", "binomial(n, k)*binomial(n, 2)*2^(-d)"),
        (r"\exp\left\{-2\varepsilon^2 n\right\}", "exp(-2*epsilon^2*n)"),
        (r"\left| x - |y| \right| \Bigl[1 + \lvert z \rvert\Bigr]", "abs(x - abs(y))*(1 + abs(z))"),
        (
            r"\lambda_2 \lambda_{\max} P_{d,k} k^* \delta' \hat{t}_k",
            "lambda_2*lambda_max*P_d_k*k_star*delta_prime*t_hat_k",
        ),
        (r"a(b + c)^2 + p(1 - p)", "a*(b + c)^2 + p*(1 - p)"),
        (r"3 \times 10^{-4} + 10\,000", "3*10^(-4) + 10000"),
        (r"\operatorname{erf}(x) \, \mathrm{KL}", "erf(x)*KL"),
        (r"\sum_{i=1}^n \frac{1}{i} + 1", "sum(1/i, i, 1, n) + 1"),
        (r"\sigma_{k+1} \le \sigma_k", "sigma(k + 1) <= sigma(k)"),
        (r"(\sigma_1 \sigma_2 \cdots \sigma_k)^{1/k}", "prod(sigma(i), i, 1, k)^(1/k)"),
        (r"a_0 + \dots + a_{i}", "sum(a(i_), i_, 0, i)"),
        (r"n \le n_{k+1}", "n <= n_seq(k + 1)"),
        (r"\begin{aligned} a &\leq b \\ &= c, \end{aligned} \tag{3}", "a <= b = c"),
    ],
)
def test_latex_is_read_as_its_author_meant_it(source, formula):
    assert from_latex(source, BASE_2).formula == formula


def test_a_displayed_bound_comes_with_the_names_that_it_needs():
    translation = from_latex(
        r"\frac{2}{m} \left(U \left(1 + \alpha(U, \delta/2) \log \left(\frac{5em}{U} \right)"
        r" \log(17m) \right) + \log \left(\frac{16m}{\delta} \right) \right),",
        BASE_2,
    )
    assert (
        translation.formula == "(2/m)*(U*(1 + alpha(U, delta/2)*log2(5*e*m/U)*log2(17*m)) + log2(16*m/delta))"
    )
    assert (translation.variables, translation.functions) == (("U", "delta", "m"), ("alpha",))


@pytest.mark.parametrize(
    ("source", "first", "second"),
    [
        (r"1/2x", "1/(2*x)", "(1/2)*x"),
        (r"\ln 2x", "ln(2*x)", "ln(2)*x"),
        (r"\ln x/2", "ln(x/2)", "ln(x)/2"),
        (r"\ln(1+x)^2", "ln((1 + x)^2)", "ln(1 + x)^2"),
        (r"x^23", "^{23}", "^{2} 3"),
        (r"2\frac12", "2 + 1/2", "2*(1/2)"),
        (r"1{,}000", "1000", "1.000"),
        (r"1e-3", "1*10^(-3)", "1*e-3"),
        (r"f(x)", "f*x", "f(x)"),
        (r"\sum_{j=1}^n \psi_j(x)", "psi(j)*x", "psi(j, x)"),
        (r"\prod_{i=1}^n a_i b", "prod(a(i)*b, i, 1, n)", "prod(a(i), i, 1, n)*b"),
    ],
)
def test_ambiguous_latex_is_refused_with_both_readings(source, first, second):
    with pytest.raises(InputError, match="ambiguous") as refusal:
        from_latex(source)
    message = str(refusal.value).split("\n")[0]
    assert first in message and second in message


def test_a_declared_function_is_applied():
    assert from_latex("f(x) y", functions=["f"]).formula == "f(x)*y"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\log x", "declared base"),
        (r"\fracc{1}{2}", r"Did you mean \frac?"),
        (r"\frac{1}{2", "never closed"),
        (r"x -", "the formula ends"),
        (r"\sin^{-1} x", "inverse"),
        (r"\sum_{i=1}^n a_i + b_i", "after its sum ends"),
        (r"h_\gamma^{reg}", "label"),
        (r"P^{2m}(A)", "may be a function"),
        (r"\sum_i a_i", "limits"),
        (r"1 + \dots + n", "Dots"),
        (r"a' + \dots + a_n", "Dots"),
        (r"\mathbf{x}", "plain letter"),
        (r"a = b \\ c = d", "second formula"),
        ("{" * 300 + "x" + "}" * 300, "limit"),
        ("x" * 20_001, "limit"),
    ],
    ids=lambda text: text[:20],
)
def test_latex_beyond_the_language_is_refused_with_the_cause(source, cause):
    with pytest.raises(InputError) as refusal:
        from_latex(source)
    assert cause in str(refusal.value)


READ = r"""
\sigma^2_n + {g}_{k}                          | sigma_n^2 + g_k
\sum^n_{i=1} x^2_i                            | sum(x(i)^2, i, 1, n)
\log{\left(y + 1 \right)}^{2}                 | log2(y + 1)^2
\ln (m+1)!                                    | ln(factorial(m + 1))
\ln{2x} + \exp{-x}                            | ln(2*x) + exp(-x)
x'_k - x_k'                                   | x_prime_k - x_prime_k
x^{\prime\prime} + w^\star                    | x_prime_prime + w_star
\epsilon + \varepsilon + \ell + l             | epsilon + varepsilon + ell + l
\mathcal N + N + \bar{\hat x}                 | N_cal + N + x_hat_bar
(1 - \eta)^T + 2^T + e^{-T}                   | (1 - eta)^T + 2^T + e^(-T)
2^{(n+1)} x^{(n-1)/2}                         | 2^(n + 1)*x^((n - 1)/2)
q^k (1-q)^{m-k} n 2^n                         | q^k*(1 - q)^(m - k)*n*2^n
2\pi(n+1) + \sigma^2(1 + x)                   | 2*pi*(n + 1) + sigma^2*(1 + x)
\frac{d}{d+1} + \frac{d \ln n}{n}             | d/(d + 1) + d*ln(n)/n
\frac{1-\gamma^T}{L(1 + x)} {x^*}^2           | ((1 - gamma^T)/(L*(1 + x)))*x_star^2
\bigl| |x| - |y| \bigr|                       | abs(abs(x) - abs(y))
a_1 \cdot a_2 \cdot \ldots \cdot a_n          | prod(a(i), i, 1, n)
a_{k+1} + \dots + a_n                         | sum(a(i), i, k + 1, n)
\[ y \le 2y \qquad (4.1) \]                   | y <= 2*y
$$ y \;\le\; 2\;z \,. $$                      | y <= 2*z
\begin{alignat*}{3} u &< v \end{alignat*}     | u < v
\begin{aligned}[t] u ={}& v \\[1ex] &\quad - w \\ \le{}& z \end{aligned} | u = v - w <= z
\begin{eqnarray} u &<& v \label{a} \nonumber \\ &<& w. \end{eqnarray}    | u < v < w
"""
REFUSED = r"""
u \le v \quad v > 0           ¦ u \le v \; w \le z         ¦ u \le v ~ (3)         ¦ u \le v \text{ if } w
u \le v \quad -w \le z        ¦ u &= v \\ -w &= z          ¦ u & v                 ¦ $u$ $v$
u \le v \ge w                 ¦ u \le 1\,\text{bit}        ¦ u < v, w < z          ¦ 3.14...
\begin{pmatrix} u \end{pmatrix} ¦ \begin{align} u \end{split} ¦ u \left< v \right> w ¦ u != v
\mathbb{E}_D[X]  ¦ E[X + Y]      ¦ E X^2          ¦ E_x[X - 1]     ¦ E|X|           ¦ P(1 - A)
Var(X + Y)       ¦ Cov(X, Y)     ¦ \mathrm{Cov}(X + Y) ¦ \operatorname{tr} A ¦ \mathrm{Var}\,X ¦ nlog n
O(n + 1)         ¦ \tilde{O}(n)  ¦ o(1)           ¦ \mathcal{L}(w + v) ¦ \ell(y - z) ¦ f\,(x)
L(w + v)         ¦ u'(x + 1)     ¦ \lambda_{\min}(A + B) ¦ \gamma^T x ¦ rate        ¦ u - \\ - v
T(n - 1)         ¦ \pi(s)        ¦ \Psi^{-1}(1 - u) ¦ x[k]         ¦ u{\left(x + 1 \right)} ¦ \sigma^2(x)
w^{(t)}          ¦ w_j^{(k+1)}   ¦ \ln^{(3)} x    ¦ X_{(1)}        ¦ w^T v          ¦ (u - v)^T (u - v)
w^\top v         ¦ w^{\mathsf T} ¦ w^{ERM}        ¦ w^\text{opt}   ¦ ||w||          ¦ \|w\|_1
\frac{d}{dx} x^2 ¦ \frac{d^2 y}{dx^2} ¦ {du \over dv} ¦ y\,\mathrm{d}x ¦ \Delta t    ¦ \prod_{i=1}^\infty i
2E-3             ¦ 2e+3          ¦ 2\mathrm{e}{-3} ¦ x2            ¦ 1 000          ¦ {2}{3}
\sqrt10          ¦ \frac123      ¦ \log_10 n      ¦ √2x            ¦ \{x\}          ¦ \text{NaN}
2{u + v}         ¦ u - {v + w}   ¦ {2u}^2         ¦ 3^{k{-2}}      ¦ \ln{1 + x}     ¦ \ln{(2 + y)}^3
\ln(x)!          ¦ \sin(n + 1)x  ¦ \mathsf{N} + N ¦ \hat p + p_{hat} ¦ \sum_{i=5}^{2} i ¦ \sum_{k=1}^n b_{kl}
\sum_{i=1}^n a_i + 1 + b_i ¦ \ln \sum_{i=1}^n a_i / n ¦ 1/\sum_{i=1}^n a_i \cdot b ¦ \prod_{i=1}^n (1 + i) / 2
b_0 + b_2 + \dots + b_n    ¦ b_n + \dots + b_0        ¦ b_2 + \dots + b_{2n}       ¦ b_1 \cdots b_{2^n}
"""


@pytest.mark.parametrize("row", READ.strip().splitlines())
def test_an_unambiguous_formula_is_read(row):
    source, formula = row.rsplit(" | ", 1)
    assert from_latex(source, BASE_2).formula == formula


@pytest.mark.parametrize("source", [cell.strip() for cell in REFUSED.strip().replace("\n", "¦").split("¦")])
def test_what_may_mean_something_else_is_refused_at_its_place(source):
    with pytest.raises(InputError, match=r"\^ column \d+"):
        from_latex(source, BASE_2)
