"""Definitions, expansion and conditionals. Each expected text is what TeX typesets."""

import pytest


@pytest.mark.parametrize(
    "definition, call, expansion",
    [
        (r"\newcommand*\f[2]{#2-#1}", r"\f a{bc}", "bc-a"),
        (r"\newcommand{\f}[2][p]{#2_#1}", r"\f{x} + \f[q]{y}", "x_p+y_q"),
        (r"\def\f(#1,#2){#2/#1}", r"\f({a,b},c)", "c/a,b"),
        (r"\def\f#1{\def\g##1{#1##1}}\f a", r"\g b", "ab"),
        (r"\def\f{a}\let\g=\f\def\f{b}", r"\g\f", "ab"),
        (r"\def\f{a}\edef\g{\f\noexpand\f}\def\f{b}", r"\g", "ab"),
        (r"\let\old\log\renewcommand{\log}{\old_2}", r"\log x", r"\log_2x"),
        (r"\providecommand{\log}{x}\providecommand{\f}{y}", r"\log\f", r"\logy"),
        (r"\DeclareMathOperator*{\f}{arg\,min}", r"\f x", r"\operatorname*{arg\,min}x"),
        (
            r"\DeclarePairedDelimiter\f\lceil\rceil",
            r"\f*{x}\f[\big]{y}",
            r"\left\lceilx\right\rceil\left\lceily\right\rceil",
        ),
        (r"\DeclarePairedDelimiterX\f[2]{(}{)}{#1;#2}", r"\f{a}{b}", r"\left(a;b\right)"),
        (r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfValueT{#2}{_#2}}", r"\f*a\f[i]b", "-ab_i"),
        (r"\NewDocumentCommand\f{e_ D(){z}}{\IfNoValueTF{#1}{0}{#1}#2}", r"\f_i(y)\f", "iy0z"),
        (r"\newcommand{\f}{\ensuremath{x}\xspace}", r"\f", "x"),
        (r"\newcommand{\f}{\ifmmode x\else$y$\fi}\f", r"\f", "x"),
        (r"\def\f{\@ifstar{a}{b}}", r"\f*\f", "ab"),
        (r"\newcommand\f[1][]{\ifx&#1&x\else x_#1\fi}", r"\f\f[i]", "xx_i"),
        (r"\newcommand\f[1]{\if\relax\detokenize{#1}\relax 0\else#1\fi}", r"\f{}\f{\pi}", r"0\pi"),
        (r"\newcommand\f[1]{\ifthenelse{\equal{#1}{}}{0}{#1}}", r"\f{}\f{a}", "0a"),
        (r"\def\n{1}\ifnum\n=1 \def\f{a}\else\def\f{b}\fi", r"\f", "a"),
        (r"\newif\iflong\longtrue\iflong\def\f{a}\else\def\f{b}\fi", r"\f", "a"),
        (r"\newtoggle{long}\iftoggle{long}{\def\f{a}}{\def\f{b}}", r"\f", "b"),
        (r"\def\f{a}{\def\f{b}}\begin{center}\def\f{c}\end{center}", r"\f", "a"),
        (r"\def\f{a}{\def\f{c}\gdef\f{b}}", r"\f", "b"),
        (r"\AtBeginDocument{\def\f{b}}\def\f{a}\begin{document}", r"\f", "b"),
        (r"\def\f{n+1}", r"\frac1\f \sqrt[3]\f \frac\f2", r"\frac1{n+1}\sqrt[3]{n+1}\frac{n+1}2"),
        (r"\renewcommand{\part}{\partial}", r"\part x", r"\partialx"),
        (
            r"\def\each#1{\ifx\each#1\else\expandafter\def\csname c#1\endcsname{\mathcal#1}"
            r"\expandafter\each\fi}\each ABC\each",
            r"\cC",
            r"\mathcalC",
        ),
        (
            r"\let\L\left\let\R\right\renewcommand{\left}{\mathopen{}\mathclose\bgroup\L}"
            r"\renewcommand{\right}{\aftergroup\egroup\R}",
            r"\left(x\right)",
            r"\left(x\right)",
        ),
    ],
)
def test_a_macro_expands_as_in_tex(links, definition, call, expansion):
    assert links(rf"{definition} \[ y = ({call}) \]") == f"y=({expansion})"


@pytest.mark.parametrize(
    "source",
    [
        r"\newcommand{\rows}[1]{\begin{align}#1\end{align}} \rows{a &= b \\ &\le c}",
        r"\def\be{\begin{eqnarray}}\def\ee{\end{eqnarray}} \be a &=& b \\ &\le& c \ee",
        r"\def\ba#1\ea{\begin{align}#1\end{align}} \ba a &= b \\ &\le c \ea",
        r"\newenvironment{rows}{\align}{\endalign} \begin{rows} a &= b \\ &\le c \end{rows}",
        r"\newenvironment{rows}{\[\begin{aligned}}{\end{aligned}\]} \begin{rows} a &= b \\ &\le c \end{rows}",
        r"\NewEnviron{rows}{\begin{align}\BODY\end{align}} \begin{rows} a &= b \\ &\le c \end{rows}",
        r"\let\old\align\let\endold\endalign\renewenvironment{align}{\linenomath\old}{\endold\endlinenomath}"
        r"\begin{align} a &= b \\ &\le c \end{align}",
        r"\renewcommand{\[}{\begin{equation}}\renewcommand{\]}{\end{equation}} \[ a = b \le c \]",
    ],
)
def test_a_macro_may_open_a_display(links, source):
    assert links(source) == "a=b; b<=c"


def test_a_redefined_relation_means_what_the_author_made_it(links):
    assert links(r"\[ a \le b \] \renewcommand{\le}{\geq} \[ a \le b \]") == "a<=b; a>=b"


@pytest.mark.parametrize(
    "redefinition",
    [
        r"\ifpdf\renewcommand{\log}{\ln}\fi",
        r"\@ifpackageloaded{other}{\renewcommand{\log}{\ln}}{}",
        r"\ifthenelse{\isodd{\thepage}}{\let\log\ln}{}",
        r"\apptocmd{\log}{_2}{}{}",
        r"\DeclareMathSymbol{\log}{\mathord}{letters}{0}",
        r"\RenewDocumentCommand{\log}{v}{#1}",
        r"\renewcommand{\log}{#1}",
        r"\def\log{\ifpdf\ln\else\lg\fi}",
        r"\mathcode`\*=32768",
    ],
)
def test_a_redefinition_that_cannot_be_followed_makes_its_links_unread(links, redefinition):
    assert links(redefinition + r" \[ a = 2 * \log x \] \[ b = c \]") == "?; b=c"


@pytest.mark.parametrize(
    "hidden",
    [
        "% \\[ a = b \\]\n",
        r"\iffalse \ifx ab \fi \[ a = b \] \fi",
        r"\newif\ifdraft \ifdraft \[ a = b \iff c \] \fi",
        r"\newcommand{\hide}[1]{} \hide{\[ a = b \]}",
        r"\newcommand{\unused}{\[ a = b \]}",
        r"\begin{verbatim} \[ a = b \] { % \end{verbatim}",
        r"\begin{comment} \[ a = b \] \end{comment}",
        r"\excludecomment{draft} \begin{draft} \[ a = b \] \end{draft}",
        r"\ensuremath{a \le b} \(a \le b\) \begin{math} a \le b \end{math} $\text{if $b \le c$}$",
        r"\verb|$$| \url{a%20b} 5\% \$\$ \\[2mm]",
    ],
)
def test_what_tex_does_not_typeset_as_a_display_is_none(read, hidden):
    document = read(rf"\begin{{document}} {hidden} \[ c = d \] \end{{document}} \[ e = f \]")
    assert [link.left.text for link in document.links] == ["c"]
    assert document.problems == ()


@pytest.mark.parametrize(
    "definition, limit",
    [
        (r"\def\f{x\f}", "200 nested macros"),
        (r"\def\f{\g\g}\def\g{\f\f}", "200 nested macros"),
        (r"\def\f#1{\f{#1#1}}", "100,000 tokens"),
        (r"\def\f{\csname\f\endcsname}", "50 nested arguments"),
    ],
)
def test_a_recursive_macro_hits_a_stated_limit_and_the_rest_is_read(read, definition, limit):
    document = read(definition + "\n\\[ \\f x = 1 \\]\n\\[ \\f x = 1 \\]\n\\[ a = b \\]")
    [problem] = document.problems
    assert str(problem).startswith(rf"main.tex:2:4: \f expands past the limit of {limit}.")
    assert [link.unread is None for link in document.links] == [False, False, True]


@pytest.mark.parametrize(
    "faulty, column, message",
    [
        (r"\[ \f{a = b \le c \le d \]", 6, "brace is never closed"),
        (r"\begin{align} a &= x^{2 \\ &= b \end{align}", 22, "brace is never closed"),
        (r"\newcommand{\g}{oops", 16, "brace is never closed"),
        (r"\[ a = b} \]", 9, "closes nothing"),
        (r"\[ a = \g 1 \]", 8, r"\g must be followed by '('"),
        (r"$$ a = b", 1, "display is never closed"),
        (r"\begin{equation} a = b", 1, "display is never closed"),
        (r"so $a = b", 4, "$ is never closed"),
        (r"\begin{unheard} a \le b \end{unheard}", 19, "no display of a known kind"),
        ("% symbounds check", 1, "comment is ignored"),
        (r"\iffalse", 1, r"has no \fi"),
        (r"\end{proof}", 1, r"has no \begin"),
    ],
)
def test_a_fault_is_reported_at_its_place_and_the_rest_is_read(read, faulty, column, message):
    document = read("\\def\\f#1{|#1|}\\def\\g(#1){#1}\n" + faulty + "\n\n\\[ y = z \\]")
    assert [(p.place.line, p.place.column, message in p.message) for p in document.problems] == [
        (2, column, True)
    ]
    assert [link.left.text for link in document.links if not link.unread] == ["y"]


@pytest.mark.parametrize("loop", [r"\@tfor\x:=ABC\do", r"\@for\x:=A,B,C\do", r"\foreach \x in {A,...,C}"])
def test_a_loop_defines_a_macro_for_each_letter(links, loop):
    body = r"{\expandafter\xdef\csname v\x\endcsname{\noexpand\vec{\x}}}"
    assert links(loop + body + r"\[ \vA = \vC \]") == r"\vec{A}=\vec{C}"


def test_a_class_that_wraps_begin_hides_no_display(links):
    style = r"\let\plain\begin \def\begin#1{\@ifundefined{own@#1}{\plain{#1}}{}}"
    assert links(r"\usepackage{journal} \begin{align} a = b \end{align}", {"journal.sty": style}) == "a=b"


def test_a_raised_symbol_is_the_symbol(links):
    assert links(r"\[ a^{\raisebox{1pt}{$\top$}} b = c \]") == r"a^{\top}b=c"
