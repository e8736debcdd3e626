"""The sides of a manuscript's links, read under the declarations in force."""

import random
import re

import pytest

import symbounds as sb
from symbounds.syntax.latex_links import Scope, Unread, read_formulas, read_link

KEYS = {"f": "functions", "v": "vectors", "r": "random", "i": "integers", "m": "matrices", "t": "taken"}

# A link, the declarations (such as v:x,y for vectors), and its reading.
STATED = r"""
\mathbb{E}\sum_{i=1}^n X_i = \sum_{i=1}^n \mathbb E X_i ¦ r:X ¦ E[sum(X(i), i, 1, n)] = sum(E[X(i)], i, 1, n)
P(|X| \ge t) <= \operatorname{Var}[X]/t^2         ¦ r:X ¦ P(abs(X) >= t) <= Var(X)/t^2
\mathop{{}\mathbb{E}}[1\{X > 0\}] = {\rm Pr}(X > 0) ¦ r:X ¦ P(X > 0) = P(X > 0)
E[X(1 - X)] <= \mathbf{E}[X]^2                    ¦ r:X ¦ E[X*(1 - X)] <= E[X]^2
\|x - \eta g\|^2 >= \|x\|^2 - 2\eta g^\top x      ¦ ¦ norm(x - eta*g)^2 >= norm(x)^2 - 2*eta*dot(g, x)
||x||_2 \, ||y||_2 >= \left< x, y \right>         ¦ ¦ norm(x)*norm(y) >= dot(x, y)
||a| - |b|| <= |a - b|                            ¦ ¦ abs(abs(a) - abs(b)) <= abs(a - b)
\bm w \cdot \mathbf{x} = {w^*}^T \bm x            ¦ v:w,x ¦ dot(w, x) = dot(w_star, x)
w^{(t+1)} = w^{(t)} - \eta_t \nabla f(w^{(t)})    ¦ ¦ w(t + 1) = w(t) - eta_t*grad_f(w(t))
x^{k+1} = x^k - \eta_k g_k                        ¦ v:x,g f:eta ¦ x(k + 1) = x(k) - eta(k)*g(k)
\sum_{k=0}^\infty x^k/k! = e^x                    ¦ ¦ sum(x^k/factorial(k), k = 0..oo) = exp(x)
(1 - \rho)^T \|x_0\| <= q^T                       ¦ t:q ¦ (1 - rho)^T*norm(x_0) <= q^T
\sum_{t=1}^T f_t(w_t) - f_t(u) <= R               ¦ ¦ sum(f(t, w(t)) - f(t, u), t, 1, T) <= R
\sum_{i=1}^n \sum_{j=1}^n a_{ij} + c >= 0         ¦ ¦ sum(sum(a(i, j), j, 1, n), i, 1, n) + c >= 0
a_1 + \dots + a_n <= n \max_{i \in [n]} a_i       ¦ ¦ sum(a(i), i, 1, n) <= n*max(a(i), i = 1..n)
\max_{1 \le t \le T} a_t >= a_1                   ¦ i:T ¦ max(a(t), t = 1..T) >= a(1)
a(b + c) = f(b + c) + \eta(b^*)^2                 ¦ t:a ¦ a*(b + c) = f(b + c) + eta*b_star^2
\int_0^1 x\,dx \int_0^1 y \,{\rm d}y >= 0 ¦ ¦ integral(x, x in [0, 1])*integral(y, y in [0, 1]) >= 0
\underbrace{a + b}_{\ge 0} + (c \wedge 1) >= \hat{c_1} ¦ ¦ a + b + min(c, 1) >= c_hat_1
\|x\|^2 = \sum_{i=1}^d x_i^2                      ¦ v:x ¦ norm(x)^2 = sum(x_seq(i)^2, i, 1, d)
\epsilon + \theta^* = \varepsilon + \theta_*      ¦ ¦ epsilon + theta_star = varepsilon + theta_star_var
{\bf 1}_{\{x > 0\}} <= \mathbf{1}_{\{x \ge 0\}}   ¦ ¦ ind(x > 0) <= ind(x >= 0)
|u + v| <= |c| |u|                                ¦ v:u,v ¦ norm(u + v) <= abs(c)*norm(u)
(1 - \langle w, x \rangle)_+ >= [a]_{+}           ¦ ¦ max(1 - dot(w, x), 0) >= max(a, 0)
\int_1^n \frac{dx}{x} <= n                        ¦ ¦ integral(1/x, x in [1, n]) <= n
\int_0^1 \frac{(1 - t)\,\mathrm{d}t}{1 + t} <= 1  ¦ ¦ integral((1 - t)/(1 + t), t in [0, 1]) <= 1
\mathbb{E}(X - c)^2 >= 0                          ¦ r:X ¦ E[(X - c)^2] >= 0
\mathbb{V}[X] <= \mathring{a} + c^{(\mathrm{old})} ¦ r:X ¦ Var(X) <= a_ring + c_old
b_{\text{\normalfont\scshape opt}} <= \omega(r) + 1 ¦ ¦ b_opt <= omega(r) + 1
"""
# A link, the declarations, its reading, and the LaTeX of its unknown parts.
UNKNOWN = r"""
2(\sup_{h \in H} |L(h)| + c) = 2\sup_{h\in H}\left|L(h)\right| ¦ ¦ 2*(u1 + c) = 2*u1 ¦ \sup_{h \in H} |L(h)|
\sup_f A(f) - B(f) <= c                  ¦ ¦ u1 <= c ¦ \sup_f A(f) - B(f)
\max_i a_i - \max_i b_i <= c             ¦ ¦ u1 - u2 <= c ¦ \max_i a_i; \max_i b_i
\sum_{i=1}^n \|x_i\|_1 = n \|x_i\|_1     ¦ ¦ sum(u1(i), i, 1, n) = n*u2 ¦ \|x_i\|_1; \|x_i\|_1
\underset{S}{\mathbb{E}}[X] = \mathbb{E}_S[X] + \mathbb{E}[X] ¦ r:X ¦ u1 = u1 + E[X] ¦ \mathbb{E}_{S}[X]
\ln N(r, \mathcal{F}) <= \ln |\mathcal{F}| ¦ ¦ ln(u1) <= ln(u2) ¦ N(r, \mathcal{F}); |\mathcal{F}|
x^\top A x <= \|A\| \|x\|^2              ¦ ¦ u1 <= u2*norm(x)^2 ¦ x^\top A x; \|A\|
\|x\| \|g\|_* >= 0                       ¦ ¦ u1*u2 >= 0 ¦ \|x\|; \|g\|_*
|x| <= \|x\|                             ¦ v:x ¦ u1 <= norm(x) ¦ |x|
\|(x)_+\| <= \|x\|                       ¦ v:x ¦ u1 <= norm(x) ¦ \|(x)_+\|
q(a + b)^2 <= 1                          ¦ t:u1 ¦ u2 <= 1 ¦ q(a + b)^2
\beta_i^{t+1} <= \beta_0 \beta_1^t       ¦ t:beta_1 ¦ u1 <= beta_0*beta_1^t ¦ \beta_i^{t+1}
\min_{x \ge 0} c^\top x <= \lim_n a_n ¦ ¦ u1 <= u2 ¦ \min_{x \ge 0} c^\top x; \lim_n a_n
v^\top (\sum_{i=1}^n x_i x_i^\top) v >= 0 ¦ ¦ u1 >= 0 ¦ v^\top (\sum_{i=1}^n x_i x_i^\top) v
\sup f - \inf f <= 1                     ¦ ¦ u1 - u2 <= 1 ¦ \sup f; \inf f
s_j^2(t - 1) <= 1                        ¦ ¦ u1 <= 1 ¦ s_j^2(t - 1)
R(c f) <= R(\mathrm{ERM})                ¦ ¦ u1 <= u2 ¦ R(c f); R(\mathrm{ERM})
PR_{ucb} <= 1                            ¦ ¦ u1 <= 1 ¦ PR_{ucb}
w^j_{n+1} <= x^{+(j)}                    ¦ ¦ u1 <= u2 ¦ w_{n+1}^j; x^{+(j)}
\sum_{t=0}^s c + |\cup_{t=0}^s S_t| <= 1 ¦ ¦ sum(c, t, 0, s) + u1 <= 1 ¦ |\cup_{t=0}^s S_t|
\int f - \int g <= \|\mathbf{1}\|        ¦ ¦ u1 - u2 <= u3 ¦ \int f; \int g; \|\mathbf{1}\|
\int_0^1 \frac{1 + x dx}{x} <= 1         ¦ ¦ u1 <= 1 ¦ \int_0^1 \frac{1 + x dx}{x}
\Delta x <= \Delta                       ¦ ¦ u1 <= Delta ¦ \Delta x
"""
# A link, the declarations, a word of the reason, and the text at the place.
UNREAD = r"""
a + \tilde{O}(n) <= b               ¦     ¦ cancel    ¦ O}(n)
v^\top \nabla^2 f(x) v >= 0         ¦     ¦ Hessian   ¦ \nabla
\|Kx\| <= 1                         ¦ m:K ¦ matrix    ¦ Kx
y = Ax                              ¦     ¦ matrix    ¦ Ax
(1 + A)y = y + Ay                   ¦     ¦ matrix    ¦ A)y
M = xx^\top                         ¦     ¦ transpose ¦ \top
M = \mathbb{E}[xx^\top]             ¦     ¦ no number ¦ \mathbb{E}
\mathcal{F} = \mathcal{G}           ¦     ¦ no number ¦ \mathcal{F}
S = \{x : x > 0\}                   ¦     ¦ nothing   ¦ : x
\|x\| <= x                          ¦     ¦ vector    ¦ x
c <= a/bc                           ¦     ¦ a/(b*c)   ¦ c
\log 2n <= n                        ¦     ¦ ambiguous ¦ n
c - \min_w f(w) + g(w) >= 0         ¦     ¦ reaches   ¦ \min
\sum_{i=1}^n a_i + b_i = b_i        ¦     ¦ reaches   ¦ \sum
w = \arg\min_v f(v)                 ¦     ¦ nothing   ¦ \arg
\sup_f \mystery{f} <= 1             ¦     ¦ nothing   ¦ \mystery
\sup_f f(x) < \infty                ¦     ¦ nothing   ¦ \infty
\nabla_z(g(z) + c) = v              ¦     ¦ named     ¦ \nabla
\bm{x}(k + 1) = \bm{x}(1)           ¦     ¦ no number ¦ \bm{x}(k
z_{t+1} = \min_{z} g(z)             ¦     ¦ attained  ¦ \min
G_t*(a) <= 1                        ¦     ¦ star      ¦ *
\sigma(W h)^2 <= 1                  ¦     ¦ matrix    ¦ \sigma
(2) <= 3                            ¦     ¦ label     ¦ (2)
y(s + ds) <= y(s)                   ¦     ¦ different ¦ ds
\sum_{k=1}^n g(y_k) - g(z) <= 1     ¦     ¦ reaches   ¦ \sum
{\hat G_n}^+(y) <= 1                ¦     ¦ argument  ¦ (y)
N(0, S) = N(0, I)                   ¦     ¦ matrix    ¦ N(0, S)
\mathbb{E}(X - c)^2 <= \mathbb{E}(X) ¦ r:X ¦ ambiguous ¦ ^2
\min_x F(x) = g(x) + h(x)           ¦     ¦ objective ¦ \min
\sup_P H(Y) - H(Z) <= 1             ¦     ¦ reaches   ¦ \sup
m = \int_0^1 [a, b] dt              ¦     ¦ no number ¦ \int
\sum_{i=1}^n \delta_{X_i} = m       ¦     ¦ matrix    ¦ \sum
dX_t = c                            ¦     ¦ different ¦ dX
"""
# Each is false for some of the things that authors mean by it.
FALSE = r"""
AB = BA
AB <= BA
(A + B)^2 = A^2 + 2AB + B^2
A^\top B = B^\top A
x^T A y = y^T A x
\|x\| <= \|x\|_2
\|x\|_1 = \|x\|_2
u \times v = v \times u                                      ¦ v:u,v
\mathbb{E}[XY] = \mathbb{E}[X]\,\mathbb{E}[Y]
\mathbb{E}[XY] = \mathbb{E}[X]\,\mathbb{E}[Y]                ¦ r:X
\mathbb{E}[XX'] = X'\,\mathbb{E}[X]                          ¦ r:X
\mathbb{E}[X \sup_f f(Z)] = \mathbb{E}[X] \sup_f f(Z)        ¦ r:X
\mathbb{E}[X \mid Y] = \mathbb{E}[\mathbb{E}[X \mid Y]]      ¦ r:X,Y
\mathbb{E}\sum_{i=1}^2 X_i = 2\,\mathbb{E} X_i               ¦ r:X_i
\mathbb{E}[X \bar X] = \bar X \mathbb{E}[X]                  ¦ r:X
f(x + y) = fx + fy
x^{(2)} = x \cdot x
x^{t+1} >= x^t x
\sum_{i=1}^2 x_{\text{i}} = 2 x_{\text{i}}
\prod_{i=1}^2 a_i \prod_{i=1}^2 b_i = a_1 a_2 (b_1 b_2)^2
\sup_x f(x) g(x) = g(x) \sup_x f(x)
\sup_f A(f) - B(f) = -B(f) + \sup_f A(f)
x_{\text{opt}} = x^{\text{opt}}
|A| >= 0
|X^\top Y| >= 0
|I + A| <= |I| + |A|
\log e = 1
\Phi(x) <= 1
"""


def rows(table):
    return [[cell.strip() for cell in line.split("¦")] for line in table.strip().splitlines()]


def read(link, declarations="", beside=(), **more):
    kinds = {KEYS[entry[0]]: frozenset(entry[2:].split(",")) for entry in declarations.split()}
    return read_link(*re.split(r" (=|<=|>=|<) ", link, maxsplit=1), Scope(**kinds, **more), beside)


def claim_of(reading):
    kinds = {kind: getattr(reading, kind) for kind in ("integers", "functions", "vectors", "random")}
    return sb.Claim(reading.formulas[0], given=[*reading.formulas[1:], *reading.given], **kinds)


@pytest.mark.parametrize(("link", "declarations", "formula"), rows(STATED))
def test_the_fields_notation_is_stated(link, declarations, formula):
    reading = read(link, declarations)
    assert (reading.formulas, reading.unknowns) == ((formula,), ())
    assert str(claim_of(reading)).startswith(formula)


@pytest.mark.parametrize(("link", "declarations", "formula", "parts"), rows(UNKNOWN))
def test_a_number_that_cannot_be_stated_is_an_unknown_part(link, declarations, formula, parts):
    reading = read(link, declarations)
    assert reading.formulas == (formula,) and reading.gap
    assert "; ".join(part.latex for part in reading.unknowns) == parts


@pytest.mark.parametrize(("link", "declarations", "reason", "place"), rows(UNREAD))
def test_what_is_no_number_or_has_two_readings_is_unread_at_its_place(link, declarations, reason, place):
    with pytest.raises(Unread) as refusal:
        read(link, declarations)
    side = re.split(r" (?:=|<=|>=|<) ", link, maxsplit=1)[refusal.value.source]
    assert reason in refusal.value.reason and side[refusal.value.offset :].startswith(place)


@pytest.mark.parametrize("row", rows(FALSE), ids=lambda row: row[0])
def test_a_false_link_is_unread_or_read_as_a_false_claim(row):
    try:
        reading = read(*row)
    except Unread:
        return
    assert sb.prove(claim_of(reading), timeout=60).status == "refuted"


def test_a_hypothesis_and_a_link_share_their_unknown_parts():
    reading = read(r"2\|x\|_\infty^2 <= 2", beside=[r"\left\| x \right\|_{\infty} \le 1"])
    assert (reading.formulas, reading.given) == (("2*u1^2 <= 2", "u1 <= 1"), ("u1 >= 0",))
    assert sb.prove(claim_of(reading), timeout=60).status == "proved"


def test_a_faulty_hypothesis_is_named_by_its_number():
    with pytest.raises(Unread) as refusal:
        read_formulas(["a > 0", "b > 1/2c"], Scope())
    assert (refusal.value.source, refusal.value.offset) == (1, 7)


def test_a_log_with_no_declared_base_has_any_base():
    reading = read(r"\log x <= x")
    assert (reading.formulas, reading.given) == (("log(x, base) <= x",), ("base > 1",))
    assert read(r"\log x <= x", log_base="2").formulas == ("log2(x) <= x",)


def test_what_a_reading_assumes_is_listed():
    reading = read(r"\mathbb{E}[\lambda X \|w\|] <= c", "r:X")
    assert reading.constants == ("lambda", "w")
    assert reading.conventions == ("Read as vectors of an inner product space: w.",)


@pytest.mark.parametrize(
    ("link", "declarations", "beside", "gap"),
    [
        (r"\|x\| <= \|\hat x\|", "v:x", [], "^$"),
        (r"\|x\| <= 1", "", [], "more of x"),  # it may be another norm
        (r"\mathbb{E}(X - c)^2 <= 1", "r:X", [], "second reading"),
        (r"\sigma(x) <= 1", "", [], "more of sigma"),  # it may be a particular function
        (r"|e^{it}| = 1", "", [], "more of i"),
        (r"f^{-1}(x) <= f^k(x)", "f:f", [], "behind u1"),
        (r"x_1^2 <= \|x\|^2", "v:x", [], "more of x_1"),  # a coordinate
        (r"f(x) <= \|\nabla f(x)\|", "v:x f:f", [], "^$"),
        (r"f(x) <= \|\nabla f(x)\|", "v:x f:f t:f,for,all,y", [], "tie grad_f"),
        (r"\sum_{i=1}^n a_i <= n", "", [r"a_i \le 1"], "every i"),
        (r"\sum_{i=1}^n a_i >= 1", "f:a t:a_1", [], "more of a"),
    ],
)
def test_a_reading_that_leaves_something_out_says_what(link, declarations, beside, gap):
    assert re.search(gap, read(link, declarations, beside).gap)


@pytest.mark.parametrize(
    "side", ["(" * 60 + "x" + ")" * 60, r"\sup_f " * 110 + "f", r"\hat" * 110 + " x", "x" * 20_001], ids=len
)
def test_a_side_past_a_limit_is_unread(side):
    with pytest.raises(Unread, match="limit"):
        read_link(side, "<=", "1", Scope())


def test_damaged_links_are_unread_or_make_claims():
    chance, links = random.Random(0), rows(STATED) + rows(UNKNOWN) + rows(UNREAD)
    pieces = [re.findall(r"\\[A-Za-z]+ ?|\\.|.", row[0]) for row in links]
    read_count = 0
    for _ in range(300):
        number = chance.randrange(len(links))
        damaged, place = list(pieces[number]), chance.randrange(len(pieces[number]))
        damaged[place : place + chance.randrange(2)] = chance.sample(
            chance.choice(pieces), chance.randrange(2)
        )
        if re.search(r" (=|<=|>=|<) ", "".join(damaged)):
            try:
                reading = read("".join(damaged), links[number][1])
            except Unread:
                continue
            read_count += bool(claim_of(reading))
    assert read_count > 50
