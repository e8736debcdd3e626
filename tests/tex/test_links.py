"""How a display is cut into links."""

import pytest


def align(body):
    return rf"\begin{{align}}{body}\end{{align}}"


@pytest.mark.parametrize(
    "source",
    [
        r"$$ a = b \le c $$",
        r"\[ a = b \leq c. \]",
        r"\[ \begin{small} a \overset{(\alph{step})}{=} b \overset{\normalfont (ii)}{\le} c \end{small} \]",
        r"\[ a = b \le c. \qquad \blacksquare \]",
        r"\[ \resizebox{\linewidth}{!}{$\begin{aligned} a &= b \\ &\le c \end{aligned}$} \]",
        r"$$ a \buildrel (a) \over = b \mathop{\le}\limits^{(b)} c $$",
        align(
            r"a &= b && \textcolor{gray}{\text{(Jensen)}} \\ &\le c && \triangleright \text{ by } \eqref{x}"
        ),
        align(r"a &\overset{\makebox[0pt]{\tiny (a)}}{=} b \\ &\overset{\text{$\mu$-convexity}}{\le} c"),
        r"$$ a = b \le c \eqno{(1)} $$",
        r"$$ a = b \le c. \leqno {\rm (G)} \quad \Box $$",
        r"$$ \eqalignno{a &= b & (7) \cr &\le c & (8) \cr} $$",
        r"$$ \displaylines{a = b \cr \le c} $$",
        align(r"a &\overset{(1),(2)}{=} b \\ &\overset{\text{H\"older}}{\le} c"),
        align(r"a &\overset{\text{indep.}}{=} b \\ &\overset{\text{Hölder + Eq. (3)}}{\le} c"),
        r"\[ \boxed{a = b \leqslant c}, \]",
        r"\[ \begin{array}{rcl} a &=& b \\ &\le& c \end{array} \]",
        r"\begin{equation}\begin{split} a &= b \\ &\le c \end{split}\end{equation}",
        r"\begin{equation*}\begin{aligned}[t] a &= b \\ &\le c \end{aligned}.\end{equation*}",
        r"\begin{displaymath} a = b ≤ c \end{displaymath}",
        r"\begin{subequations}\begin{align} a &= b \\ &\le c \end{align}\end{subequations}",
        r"\begin{alignat}{2} a &= b &\quad& \text{by symmetry} \\ &\le c && \text{Lemma 3} \end{alignat}",
        r"\begin{flalign*} && a &= b & \\ && &\le c & \end{flalign*}",
        r"\begin{gather} a = b \\ \le c \end{gather}",
        r"\begin{multline} a \\ = b \\ \le c \end{multline}",
        r"\begin{eqnarray} \lefteqn{a} \\ & = & b \\ & \le & c \end{eqnarray}",
        r"\begin{IEEEeqnarray}{rCl} a & = & b \IEEEnonumber \\ & \le & c \end{IEEEeqnarray}",
        align(r"a ={}& b \\ \le{}& c"),
        align(r"& a \\ &\quad = b \intertext{and, as $x = 1$,} &\le c"),
        align(r"a &= b \le \\ &\le c"),
        align(r"a &= b \label{one} \tag{by $x = 1$} \\*[1ex] &\le c \nonumber \qedhere \\"),
        align(r"a &\overset{(a)}{=} b \\ &\stackrel{\text{Jensen}}{\le} c"),
        align(r"a &\stackrel{\eqref{eq:prob}}{=} b \\ &\textcolor{red}{\le} c"),
        align(r"a &= b && \text{by } x \le y \\ &\le c && (\text{since } x > 0)"),
        align(r"a &= b \text{ (symmetry)} \\ & \text{(by Jensen)} \\ &\le c \qquad (2.3)"),
        align(r"\text{Case 1:} \quad a &= b \\ &\le c \mathrm{~by~convexity}"),
    ],
)
def test_a_chain_is_read_in_every_layout(links, source):
    assert links(source) == "a=b; b<=c"


@pytest.mark.parametrize(
    "rows, expected",
    [
        (r"a &= b \\ &\quad - c \\ &\le d", "a=b-c; b-c<=d"),
        (r"a &= b + \\ & c \\ &\le d", "a=b+c; b+c<=d"),
        (r"a &= b \\ &\mathrel{\phantom{=}} + c \\ &\phantom{{}={}} - d", "a=b+c-d"),
        (r"a &= b \quad\text{(by symmetry)} \\ &\hspace{2cm} \cdot c", r"a=b\cdotc"),
        (r"a &\le \Big( b \\ &\quad + c \Big)", r"a<=\Big(b+c\Big)"),
        (r"a &\le \left( b \right. \\ & \left. + c \right)", r"a<=\left(b\right.\left.+c\right)"),
        (r"a &= \begin{aligned}[t] &b \\ &+ c \end{aligned}", "a=b+c"),
        (r"a &= b \\ c &\le d", "a=b; c<=d"),
        (r"a &= b \\ -c &\le d", "a=b; -c<=d"),
        (r"& a = b \\ & c \le d", "a=b; c<=d"),
        (r"a &= b & c &= d \\ &\le e & &\ge f", "a=b; b<=e; c=d; d>=f"),
        (r"\text{(I)} &= a \\ \text{(II)} &= b", r"\text{(I)}=a; \text{(II)}=b"),
    ],
)
def test_a_row_continues_a_side_or_starts_a_formula(links, rows, expected):
    assert links(align(rows)) == expected


@pytest.mark.parametrize(
    "formula, expected",
    [
        (r"a \le b \quad\text{and}\quad -c \le d", "a<=b; -c<=d"),
        (r"a \mathrel{\mathop:}= b =\mathrel{\mathop:} c", "a:=b; b=:c"),
        (r"a = f\mathopen{}\left(x\right)\mathclose{} \mathop{}\!dx", r"a=f\left(x\right)\!dx"),
        (r"a = 1, b = 2", "a=1; b=2"),
        (r"a := b \coloneqq c \stackrel{\mathrm{def}}{=} d =: e \not= f", "a:=b; b:=c; c:=d; d=:e; e!=f"),
        (r"P(X \ge t) \le \sum_{i=1}^n 1\{i < t\}", r"P(X\get)<=\sum_{i=1}^n1\{i<t\}"),
        (r"a \le P(\text{for all } t: X_t < 1)", r"a<=P(\text{forall}t:X_t<1)"),
        (r"a = \begin{cases} 1 & x > 0 \\ 0 \end{cases}", r"a=\begin{cases}1&x>0\\0\end{cases}"),
        (
            r"a = \left\{\begin{gathered} 1 \\ -1 \end{gathered}\right.",
            r"a=\left\{\begin{gathered}1\\-1\end{gathered}\right.",
        ),
        (r"\left. f \right|_{x=0} = R_\ge", r"\left.f\right|_{x=0}=R_\ge"),
        (r"\text{training loss}(w) \le 2\,\text{IF}(w)", r"\text{trainingloss}(w)<=2\,\text{IF}(w)"),
        (r"a \le \sup_x \quad f \le 1,000 \le 2.5.", r"a<=\sup_xf; \sup_xf<=1,000; 1,000<=2.5"),
        (r"a \approx b \le c \in S", "?; b<=c; ?"),
    ],
)
def test_only_relations_between_whole_sides_are_links(links, formula, expected):
    assert links(rf"\[ {formula} \]") == expected


@pytest.mark.parametrize(
    "rows, reason",
    [
        (r"a &= b \\ & (c + d) \\ &\le e", "whether this row continues"),
        (r"a &= b \\ &\quad - c \le d", "whether this row continues"),
        (r"a &= b \\ \text{training loss} \\ &= c", "whether this row continues"),
        (r"a &= b - \\ &- c", "minus sign may be repeated"),
        (r"a &= (b \\ &\le c)", "bracket is still open"),
        (r"P(a \le b = c", "no partner"),
        (r"x, y \ge 0", "one of a list"),
        (r"a \le b \qquad (x + 1)", "no operator between"),
        (r"a \le b \; c \le d", "second formula"),
        (r"a \le b \land c \le d", "may join two formulas"),
        (r"a < b \to c < d", "may stand for an implication"),
        (r"a \le b \impliedby c \le d", r"statement with \impliedby"),
        (r"x = 1 \text{ or } y = 2", "'or'"),
        (r"p &= \min f \\ \text{s.t.} \quad g &\le 0", "'s.t.'"),
        (r"\exists c: a \le c", r"'\exists'"),
        (r"a = b = c \pmod n", r"'\pmod'"),
        (r"\text{where } a &= b", "part of a remark or a condition"),
        (r"f = <x, y> + b", "may be brackets"),
        (r"X \overset{d}{=} Y \stackrel{?}{=} Z \overset{(d)}{=} W \le_{st} V", "on this sign"),
        (r"a \le b \; (\text{Jensen})", "a remark or a factor"),
        (r"a \overset{O(1)}{=} b", "on this sign"),
        (r"x != y", r"Write \ne"),
        (r"a \over b = c", "no braces"),
        (r"&\le b", "no left side"),
    ],
)
def test_what_could_be_split_in_two_ways_is_unread(read, rows, reason):
    found = read(align(rows)).links
    assert found
    assert all(link.unread and reason in link.unread.message for link in found)


@pytest.mark.parametrize("first", [r"a &= b, \quad c = d", r"a &= b &&\le d"])
def test_a_row_that_could_continue_two_formulas_is_unread_alone(read, first):
    assert [link.unread is None for link in read(align(first + r" \\ &= e")).links] == [True, True, False]


@pytest.mark.parametrize(
    "formula, proviso",
    [
        (r"f(x) \le 1 \quad \text{for all } x > 0", r"\text{for all } x > 0"),
        (r"\forall x, y \in S: f(x) \le 1", r"\forall x, y \in S"),
        (r"f(x) \le 1 \quad \text{if $x > 0$.}", r"\text{if } x > 0"),
        (r"f(x) \le 1, \quad x > 0", "x > 0"),
        (r"f(x) \le 1, \quad x = 1, \dots, n.", r"x = 1, \dots, n"),
        (r"f(x) \le 1 \qquad (x > 0)", "(x > 0)"),
        (r"f(x) \le 1 \quad w.p. \; 1/2", r"w.p. \; 1/2"),
        (r"f(x) \le 1 \quad \text{valid once } x > y", r"\text{valid once } x > y"),
        (r"f(x) \le 1 \quad \text{valid for $x > 0$}", r"\text{valid for } x > 0"),
        (r"f(x) \le 1 \quad \text{to first order}", r"\text{to first order}"),
        (r"\tag{for $x > 0$} f(x) \le 1", r"\text{for } x > 0"),
        (r"f(x) \le 1 \tag{convexity at $x$}", ""),
        (r"f(x) \le 1 \quad \text{(since $1 + y \le e^y$ for all $y$)}", ""),
        (r"f(x) \overset{x < 1}{\le} 1", "x < 1"),
        (r"f(x) \le 1 \quad \text{infinitely often}", r"\text{infinitely often}"),
        (r"f(x) \le 1 \quad \text{and higher-order terms}", r"\text{and higher-order terms}"),
        (r"f(x) \le 1 \quad \text{by Jensen}", ""),
        (r"f(x) \le 1 \quad \text{as } x > 0", ""),
        (r"f(x) \le 1 \quad \text{as } x \to 0", r"\text{as } x \to 0"),
    ],
)
def test_a_condition_is_kept_beside_its_link_and_is_none_itself(read, formula, proviso):
    [link] = read(rf"\[ {formula} \]").links
    assert (link.left.text, link.right.text, link.unread, link.proviso) == ("f(x)", "1", None, proviso)


@pytest.mark.parametrize("second, may_be_a_range", [(r"t \le T", True), (r"t/T \le t", False)])
def test_a_second_formula_that_may_be_a_range_is_a_proviso_of_both(read, second, may_be_a_range):
    found = read(rf"\[ f(t) \le 1, \quad {second} \]").links
    assert [bool(link.proviso) for link in found] == [may_be_a_range] * 2


def test_only_the_conclusion_of_an_implication_is_read_and_it_keeps_its_premise(read):
    *premises, conclusion = read(r"\[ x > 0, y > 0 \implies xy > 0 \]").links
    assert [link.unread is None for link in (*premises, conclusion)] == [False, False, True]
    assert conclusion.proviso == r"y > 0 \implies"


@pytest.mark.parametrize("joint", [r": \quad", r", \text{ then }"])
def test_a_formula_that_introduces_a_case_is_not_asserted(read, joint):
    case, formula = read(rf"\[ x > 0 {joint} |x| = x \]").links
    assert case.unread
    assert (formula.unread, formula.proviso) == (None, r"\text{perhaps for } x > 0")


def test_a_condition_of_one_formula_is_only_a_doubt_for_another(read):
    first, second = read(align(r"a &\le b \\ c &\le d \quad \forall x > 0")).links
    assert second.proviso == r"\forall x > 0"
    assert first.proviso == r"\text{perhaps } \forall x > 0"


def test_links_and_their_characters_have_the_places_of_the_source(read):
    document = read(
        "\\newcommand{\\atmost}[1]{\\le 2#1}\n"
        "\\begin{align}\\label{first}\n"
        "  a &= b \\\\\n"
        "    &\\atmost{c}\n"
        "\\end{align}\n"
    )
    [display] = document.displays
    assert (display.place.line, display.end.line, display.environment, display.label) == (
        2,
        5,
        "align",
        "first",
    )
    assert display.source.splitlines()[1] == "  a &= b \\\\"
    assert [str(link.place) for link in display.links] == ["main.tex:3:6", "main.tex:4:6"]
    right = display.links[1].right
    assert (right.text, right.place_of(0).column, right.place_of(1).column) == ("2c", 6, 14)


def test_a_display_without_a_relation_is_still_accounted_for(read):
    [display] = read("text $a = b$$c = d$\n\\[ \\min_{x > 0} f(x) \\]").displays
    assert (display.links, display.unread.place.line) == ((), 2)


def test_a_step_d_is_told_from_equality_in_distribution_by_the_steps_before_it(links):
    assert links(r"\[ a \overset{(d)}{=} b \] \[ a \overset{(d)}{\le} b \]") == "?; a<=b"
    assert links(r"\[ a \overset{(c)}{<} b \] \[ b \overset{(d)}{=} c \]") == "a<b; b=c"
