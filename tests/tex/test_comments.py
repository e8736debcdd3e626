"""Where a comment is in force, and what a mark marks."""

import re

import pytest

from symbounds.errors import InputError

STATED = r"\begin{restatable}[x]{thm}{again}\label{main} <a> \[ x \label{bound} \] \end{restatable}"
PROVED = r"\begin{lemma} <b> \end{lemma} \begin{proof} \end{proof}"


def source(sketch):
    """<a> is the comment `given a`, <<check>> a mark, and D a display."""
    text = re.sub(r"<<(.*?)>>", r"% symbounds: \1\n", sketch.replace("D", r"\[ x = y \]"))
    return re.sub(r"<(\w)>", r"\n% symbounds: given \1\n", text).replace("|", "\n")


@pytest.mark.parametrize(
    "sketch, expected",
    [
        (r"D <a> D <b> D", ["", "a", "ab"]),
        (r"<a> \documentclass{book} <b> \begin{document} <c> D \section{x} D", ["abc", "ab"]),
        (r"<a> D \subsection*{x} D <b> \paragraph{y} D", ["a", "", ""]),
        (r"<a> \renewcommand{\section}[1]{\textbf{#1}} \section{x} D", [""]),
        (r"<a> \begin{proof} <b> \begin{itemize} <c> D \end{itemize} D \end{proof} D", ["abc", "ab", "a"]),
        (r"\begin{proof} <a> \paragraph{Step 1} D \end{proof}", ["a"]),
        (r"\begin{align} x &= y \\ <a> &= z \end{align} D", ["a", "a", ""]),
        (r"D <<given a>> D", ["a", "a"]),
        (r"\iffalse <a> \fi \begin{verbatim} <b> \end{verbatim} % % symbounds: given c| D", [""]),
        (r"\begin{lemma} <a> D \end{lemma} D \begin{proof} <b> D \end{proof} D", ["a", "", "ab", ""]),
        (r"\begin{lemma} <a> \end{lemma} \begin{theorem} \end{theorem} \begin{proof} D \end{proof}", [""]),
        (r"\begin{thm} <a> \end{thm} \begin{remark} <b> \end{remark} \begin{proof} D \end{proof}", ["a"]),
        (r"\newtheorem{satz}{Satz} \begin{satz} <a> \end{satz} \begin{proof} D \end{proof}", ["a"]),
        (r"\begin{lemma} \[ <a> x = y \] \end{lemma} \begin{proof} D \end{proof}", ["a", ""]),
        (
            r"\begin{lemma} <a> \end{lemma} \begin{proof} \begin{claim} <b> \end{claim} "
            r"\begin{proof} D \end{proof} D \end{proof} "
            r"\begin{example} \end{example} \begin{proof} D \end{proof}",
            ["ab", "a", ""],
        ),
        (
            r"\begin{theorem}\label{main} <a> \end{theorem} \begin{lemma} <b> \end{lemma} "
            r"\begin{proof} D \end{proof} \begin{proof}[Proof of Theorem~\ref{main}] D \end{proof}",
            ["b", "a"],
        ),
        (r"\begin{lemma} <a> \end{lemma} \section{x} \begin{proof} D \end{proof}", ["a"]),
        (rf"{PROVED} \section{{x}} \begin{{proof}} D \end{{proof}}", [""]),
        (rf"{PROVED} \begin{{proof}}[Second proof] D \end{{proof}}", ["b"]),
        (rf"{PROVED} \begin{{proof}}[Proof of \cref{{later}}] D \end{{proof}}", [""]),
        (rf"{STATED} {PROVED} \begin{{proof}}[Proof of \eqref{{bound}}] D \end{{proof}}", ["a"]),
        (rf"{STATED} {PROVED} \section*{{Proof of \cref{{main}}}} \begin{{proof}} D \end{{proof}}", ["a"]),
        (rf"{STATED} {PROVED} \begin{{proof}}[Proof of Theorem 1] D \end{{proof}}", ["a"]),
        (rf"{PROVED} \begin{{proof}}[Proof of Theorem 1] D \end{{proof}}", [""]),
        (r"\begin{lemma} <b> \end{lemma} \section{Proof of Theorem 2} \begin{proof} D \end{proof}", [""]),
        (rf"{PROVED} \begin{{lemma}} <c> \end{{lemma}} \begin{{proof}}[of Lemma 2] D \end{{proof}}", ["c"]),
        (r"\begin{lem} <b> \end{lem} \begin{lem} <c> \end{lem} \begin{proof}[Lemma 1] D \end{proof}", [""]),
        (r"\begin{lem}\label{b} <b> \end{lem} \begin{proof}[Proof of Lemma \ref{later}] D \end{proof}", [""]),
        (rf"{STATED} {PROVED} \again* \begin{{proof}} D \end{{proof}}", ["a"]),
        (
            rf"{STATED} \begin{{lemma}} <b> \end{{lemma}} \begin{{proof}}[via \ref{{main}}] D \end{{proof}}",
            ["b"],
        ),
    ],
)
def test_a_comment_holds_in_its_scope(read, sketch, expected):
    found = read(source(sketch)).links
    assert ["".join(comment.text for comment in link.comments) for link in found] == expected


@pytest.mark.parametrize(
    "sketch, expected, idle",
    [
        (r"D |<<check>> text D D", [None, "check", None], 0),
        (r"<<skip>> \begin{lemma} D \end{lemma}", ["skip"], 0),
        (r"D <<check>> D", ["check", None], 0),
        (r"D and <<check>> D", [None, "check"], 0),
        (r"\begin{align} <<check>> x &= y \\ &= z \end{align}", ["check", "check"], 0),
        (r"\begin{align} x &= y \\ |<<check>> &= z \end{align}", ["check", "check"], 0),
        (r"\begin{align} x &= y \\ <<check>> &= z \end{align}", ["check", None], 0),
        (r"\begin{align} x &= y \\| &= z \\| &+ w <<check>> \end{align}", [None, "check"], 0),
        (
            r"<<check>> \begin{align} x &= y \\| &= z <<cited Levy>> \\ &= w \end{align}",
            ["check", "cited", "check"],
            0,
        ),
        (r"\def\rows#1{\begin{align}#1\end{align}} \rows{x &= y \\| &= z <<skip>>}", [None, "skip"], 0),
        (r"\[ x = y <<skip>> = z <<check>> \]", ["skip", "check"], 0),
        (r"\def\shown#1{\[#1\]} \shown{x = y|} <<skip>> D", ["skip", None], 0),
        (r"D |<<check>>", [None], 1),
        (r"<<check>> \begin{unheard} a \le b \end{unheard} D", [None], 1),
        (r"<<check>> \[ x \] D", [None], 1),
        (r"\begin{proof} <<check>> \end{proof} D", [None], 1),
    ],
)
def test_a_mark_reaches_the_next_display_its_own_or_its_row(read, sketch, expected, idle):
    document = read(source(sketch))
    assert [link.mark and link.mark.key for link in document.links] == expected
    assert len(document.idle_marks) == idle


def test_entries_have_their_own_places_and_the_authors_macros_are_expanded_between_dollars(read):
    document = read(
        "  %symbounds: integers n;  given $I(X;\\eps) > 0$ ;\n\\def\\eps{\\varepsilon}\\begin{document}"
    )
    assert [(str(c.place), c.key, c.text, c.value) for c in document.comments] == [
        ("main.tex:1:15", "integers", "n", "n"),
        ("main.tex:1:28", "given", r"$I(X;\eps) > 0$", r"$I(X;\varepsilon) > 0$"),
    ]
    assert document.scopes == (document.comments,)


@pytest.mark.parametrize(
    "comment, message",
    [
        ("given $x > 0", "never closed"),
        ("check x > 0", "takes no value"),
        ("check; skip", "contradicts"),
        (r"given $\f > 0$", "limit"),
        ("given $x > 5% + 1$", "would hide"),
    ],
)
def test_a_faulty_comment_is_an_error_with_its_line(read, comment, message):
    with pytest.raises(InputError, match=rf"^main\.tex:2:\d+: .*{message}"):
        read(f"\\def\\f{{\\f}}\n% symbounds: {comment}\n\\[ x = y \\]")
