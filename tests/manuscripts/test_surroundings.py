"""What the rest of a manuscript shows about a link's names."""

import pytest

from symbounds.ledger.manuscripts import statements
from symbounds.ledger.manuscripts.comments import in_force
from symbounds.tex.read import read_document


@pytest.fixture
def last_reading(paper):
    """That of a source's last link, or None if it is unread."""

    def read(text):
        document = read_document(paper(text))
        link = document.links[-1]
        found = statements.read(
            link, in_force(link.comments), statements.surroundings(document.displays)[id(link)]
        )
        return found.reading if isinstance(found, statements.ReadLink) else None

    return read


@pytest.mark.parametrize(
    ("before", "link", "vectors"),
    [
        (r"$v_t, z_t \in \mathbb{R}^d$", r"z_{t+1} = \Pi(v_t)", "Pi v_t z"),
        (r"\[ \|z_t - z^*\| \le 1 \]", r"z_t = z_{t-1} + \eta p", "p z"),
        (r"$a, b \in \mathbb{R}^n$", r"g(a) \le g(b)", "a b"),
        (r"\[ q = \begin{bmatrix} 1 \\ 2 \end{bmatrix} \]", "r = q", "q r"),
        ("", r"g(\theta) \le g(\theta^*)", "theta theta_star"),  # it holds of numbers too
        ("", r"g(z^*) \le h(z)", "z z_star"),
        (r"$z_t \in [0, 1]$", r"z_{t+1} = z_t + c", ""),
        (r"$z \in \mathbb{R}^d$", r"1 + z \le e^z", ""),  # the link's own evidence comes first
        ("$q \\in \\mathbb{R}^d$\n% symbounds: check\n", "r = q", ""),  # its declarations are complete
        ("", r"\sqrt{c} = z_t = z_{t+1}", ""),
        ("", r"a(b + c) + a = ab + ac + a", ""),
        (r"$x \in \mathbb{R}^d$", r"g(x^{(i)}) \le 1", "x"),
        ("", r"w \cdot z \le 1", "w z"),
        ("", r"\textbf{a} \cdot \textbf{b} \le 1", "a b"),
        ("", r"w_i \cdot z_i \le 1", ""),
    ],
)
def test_the_nearest_formulas_show_which_names_are_vectors(last_reading, before, link, vectors):
    assert last_reading(f"{before} \\[ {link} \\]").vectors == set(vectors.split())


@pytest.mark.parametrize(
    ("before", "link"),
    [
        ("", r"z_{t+1} = z_t + c"),
        ("", r"m = \mathbb{E}[z]"),
        (r"$q \in \mathbb{R}^d$ and $q > 1$", "r = q"),
        (r"$K \in \mathbb{R}^{n \times n}$", r"K \le L"),
        (r"$K \in \mathbb{R}^{n \times n}$", r"(1 + K)^2 = 1 + 2K + K^2"),
        (r"$\|z\| \le 1$", r"p = (Kz - c)_+"),
        (r"$q_a \in \mathbb{R}^d$", r"r = q_a/q_\infty"),
        ("", r"c = z_i'\beta + 1"),
        ("", r"c = \Sigma^{-1}(1 + m)"),
        (r"$S \subseteq T$", r"C = S"),
        (r"$c_t \in \mathbb{R}^n$", r"p = e^{-c_t}"),  # entry by entry
        ("", r"p = [q + Rz - c]_+"),
        ("", r"z_{k+1} = z_k + c"),
        ("", r"P = Q_n"),
        ("", r"c \le f * g"),
        ("", r"X = X_1 \times \dots \times X_n"),
        ("", r"m(t) = m(0) e^{t(M - I)}"),
        ("", r"|e^{itX}| \le 1"),
        ("", r"A^{-1}B \le C"),
        ("", r"T = \omega(\log n)"),
        (r"$\|z\| \le 1$", r"c = g'(z)"),
        (r"$z \in \mathbb{R}^d$", r"cz \le b"),
    ],
)
def test_a_link_that_may_not_be_about_numbers_is_unread(last_reading, before, link):
    assert last_reading(f"{before} \\[ {link} \\]") is None


def test_bare_double_bars_near_a_dual_norm_may_be_any_norm(last_reading):
    link = r"\[ \|a + b\|^2 + \|a - b\|^2 = 2\|a\|^2 + 2\|b\|^2 \]"
    assert not last_reading(link).unknowns
    assert len(last_reading(r"$\|g\|_* \le 1$" + link).unknowns) == 4


def test_a_superscript_on_an_unexplained_name_may_be_a_label(last_reading):
    assert last_reading(r"\[ q_j^\theta \le V^\mu + q_j^{S_1} \]").formulas == ("u1 <= u2 + u3",)
    assert last_reading(r"\[ q_j^k \le q_j \]").formulas == ("q_j^k <= q_j",)


@pytest.mark.parametrize(
    ("link", "formula"),
    [
        (r"g(\omega_t) \le g(n) + g(a)", "u1 <= g(n) + u2"),  # points of any set
        (r"P_n f - Pf \le (P_n - P)g", "u1 - u2 <= u3"),
        (r"|N(v)| \le H(a + b)", "u1 <= u2"),
        (r"z^\theta \le 1", "u1 <= 1"),
        (r"A_{jj}^{-1} \le p_{jk}^n", "u1 <= u2"),  # entries of an inverse and of a power
        (r"\int_0^1 f \, dx \le \int_0^t V \, dM", "u1 <= u2"),  # neither integrand is a constant
        (r"\mathrm{P}[A] \le 1", "u1 <= 1"),
        (r"c = \int g(s) \ \text{d}s = b", "u1 = b"),
    ],
)
def test_with_no_comments_a_number_that_is_not_explained_is_an_unknown_part(last_reading, link, formula):
    assert last_reading(rf"\[ {link} \]").formulas == (formula,)


@pytest.mark.parametrize(
    ("before", "link", "formula"),
    [
        (r"$\pi \in [0, 1]$", r"c \le 1 - \pi", None),
        ("$e = y - m$", r"c \le e^2", None),
        ("", r"S(e) = \exp(e)", None),
        (r"$e \in E$, $\pi \in \Pi$", r"e^{-c} \le \sqrt{2\pi}", "exp(-c) <= sqrt(2*pi)"),
        (r"$\log(e) = 1$, $\cos(\pi) < 0$", r"e \le \pi", "e <= pi"),
    ],
)
def test_e_and_pi_are_constants_unless_the_author_has_them_vary(last_reading, before, link, formula):
    reading = last_reading(f"{before} \\[ {link} \\]")
    assert (reading and reading.formulas[0]) == formula


def test_under_comments_a_doubtful_constant_is_read_and_pointed_out(last_reading):
    reading = last_reading("$\\pi \\in \\Pi$\n% symbounds: check\n\\[ \\pi \\le 1 \\]")
    assert reading.gap and "pi is read as the constant" in reading.conventions[0]
