"""What becomes of a link."""

import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import symbounds as sb


def test_a_thesis_comes_out_as_the_remark_on_each_line_says(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("thesis"), tmp_path / "thesis")
    marks = {"symbounds: check": "proved", "symbounds: skip": "skipped"}
    expected = [
        (f"chapters/{name}", number, marks.get(remark[1], remark[1]))
        for name in ("descent.tex", "coding.tex")
        for number, line in enumerate((folder / "chapters" / name).read_text().splitlines(), 1)
        if (remark := re.fullmatch(r"[^%]+% (.*)", line))
    ]
    result = sb.audit(folder / "thesis.tex", jobs=1, timeout=120)
    assert [(link.file, link.line, link.status) for link in result] == expected
    assert not result.ok
    assert [link.id for link in result.errata] == ["chapters/descent.tex:10:12"]


def test_a_false_link_is_an_erratum_only_if_it_is_marked(audit):
    link = r"\[ (x + 1)^2 = x^2 + 1 \]"
    marked, unmarked = audit(f"% symbounds: check\n{link}"), audit(link)
    assert (marked.claims[0].status, marked.ok, len(marked.errata)) == ("refuted", False, 1)
    assert (unmarked.claims[0].status, unmarked.ok, unmarked.errata) == ("open", True, ())
    assert Fraction(marked.claims[0].witness["x"]) != 0
    assert Fraction(unmarked.claims[0].witness["x"]) != 0


@pytest.mark.parametrize(
    ("link", "added"),
    [
        (r"\frac{a b}{b} = a", ("b > 0",)),
        (r"x^2 \le x", ("x >= 0", "x <= 1")),
        (r"\sum_{i=1}^{n} 1 = n", ("integer n", "n >= 0")),
        (r"\sup_{f \in F} f(z) + t \ge t", ("u1 >= 0",)),
    ],
)
def test_a_conditional_link_lists_what_it_needs_and_its_suggestion_proves_it(audit, link, added):
    [found] = audit(rf"\[ {link} \]")
    assert (found.status, found.added) == ("conditional", added)
    [found] = audit(f"{found.suggestion}\n\\[ {link} \\]")
    assert (found.status, found.checked) == ("proved", True)


@pytest.mark.parametrize(
    ("given", "link"),
    [
        ("y > 0", r"x \ge 0"),  # the condition would be the link itself
        ("y > 0", r"\delta \le n"),  # or only put 1 between its sides
        ("y > 0", r"(1 - c) x^2 \le (x - z)^2"),  # or 0
        ("x <= 0", r"2x \ge x"),  # or pin x to 0
        ("x < 0", r"x^3 + x \ge 1"),  # or contradict the comment
    ],
)
def test_no_condition_is_added_that_would_make_a_proof_empty(audit, given, link):
    assert audit(f"% symbounds: given {given}\n\\[ {link} \\]").claims[0].status == "open"


@pytest.mark.parametrize(
    "link",
    [r"\sup_{x \in A} \sin(x) \le 1", r"x^2 \le x \quad \forall x \in S"],
)
def test_a_link_that_is_read_in_part_is_never_refuted(audit, link):
    result = audit(f"% symbounds: check\n\\[ {link} \\]")
    assert (result.claims[0].status, result.ok, result.errata) == ("unknown", False, ())


def test_an_unknown_part_of_another_hypothesis_does_not_hide_a_slip(audit):
    [found] = audit("% symbounds: given $\\sup_{f \\in F} f(z) \\le B$; check\n\\[ 2x = x \\]")
    assert (found.status, found.unknown_parts, found.given) == ("refuted", {}, ())


def test_the_answer_lists_unknown_parts_and_names_held_constant(audit):
    part, mean = audit(r"""
        \[ 2 \sup_{f \in F} f(z) = \sup_{f \in F} f(z) + \sup_{f \in F} f(z) \]
        % symbounds: random X
        \[ \mathbb{E}[c X] = c \mathbb{E}[X] \]
    """).to_json()["claims"]
    assert [latex.replace(" ", "") for latex in part["unknown_parts"].values()] == [r"\sup_{f\inF}f(z)"]
    assert (part["status"], mean["held_constant"]) == ("proved", ["c"])


@pytest.mark.parametrize(
    "comments",
    ["given x > 1; given x < 0", "given y > 1; given y < 0", "random X; given X >= 1; given E[X] = 0"],
)
def test_contradictory_hypotheses_are_reported_and_prove_nothing(paper, comments):
    name = paper(f"% symbounds: {comments}\n\\[ x^2 \\ge 0 \\]\n% symbounds: check\n\\[ x \\ge 5 \\]")
    result = sb.audit(name, jobs=1, timeout=120)
    assert [link.status for link in result] == ["open", "unknown"]
    [problem] = result.problems
    assert problem.place.line == 1
    assert "contradict" in problem.message


@pytest.mark.parametrize(
    ("latex", "given"),
    [
        (r"x \in (0, 1]", "0 < x <= 1"),
        (r"x \in \left[-\frac12, \infty\right)", "-1/2 <= x"),
        (r"x, y \ge 2", "x >= 2 and y >= 2"),
        (r"x, y \in (-\infty, 3)", "x < 3 and y < 3"),
    ],
)
def test_a_hypothesis_may_be_an_interval_or_be_about_several_names(audit, latex, given):
    [found] = audit(f"% symbounds: given ${latex}$; cited nobody\n\\[ x \\le y \\]")
    assert found.statement == f"x <= y, given {given}"


@pytest.mark.parametrize(
    ("link", "comment"),
    [(r"\log 2 = \ln 2", "log_base e"), (r"\mathbb{E}[2 X] = 2 \mathbb{E}[X]", "random X")],
)
def test_a_link_that_is_read_in_part_suggests_the_comment_that_completes_it(audit, link, comment):
    [found] = audit(f"% symbounds: check\n\\[ {link} \\]")
    assert (found.status, found.suggestion) == ("unknown", f"% symbounds: {comment}")
    assert audit(f"{found.suggestion}; check\n\\[ {link} \\]").ok


@pytest.mark.parametrize(
    ("comments", "link", "status"),
    [
        (r"given $a_i \ge 0$; check", r"a_1 + a_2 \ge 0", "unknown"),
        ("functions f; given f(x) >= 0; check", r"f(y) \ge 0", "unknown"),
        ("functions f; given f(x) >= 0 for all x; check", r"f(y) \ge 1", "refuted"),
        ("functions a; given a(t + 1) = 2*a(t); check", r"a_{t+1} = a_t", "refuted"),
        ("check", r"x^2 \le x, \quad x > 0", "refuted"),
        ("check", r"x + 1 > 1 \quad (x > 0)", "proved"),
        ("given y > 0", r"|x| = x \quad \forall x", "open"),
        ("given 0 < pi < 1; check", r"\pi \le 1", "unknown"),
        ("vectors x, y; let y = 2*x; check", r"\langle y, x \rangle \ge 0", "proved"),
    ],
)
def test_a_link_is_judged_as_its_author_would_read_it(audit, comments, link, status):
    assert audit(f"% symbounds: {comments}\n\\[ {link} \\]").claims[0].status == status


@pytest.mark.parametrize("given", ["X^2 = 1", "X^2 = s^2", "X = 1", "Y = X + b", "E[X] = m"])
def test_an_equation_that_defines_no_name_may_be_given_of_a_random_variable(audit, given):
    [found] = audit(f"% symbounds: random X, Y; given {given}; cited nobody\n\\[ X \\le 1 \\]")
    assert found.given == (given,)


def test_the_end_of_a_sum_is_taken_for_an_integer_and_the_answer_says_so(audit):
    true, false, floored = audit(r"""
        % symbounds: given n >= 1; check
        \[ \sum_{i=1}^n 2 = 2n, \qquad \sum_{i=0}^{n-1} 2 = n, \qquad \sum_{i=1}^{\lfloor n \rfloor} 1 = n \]
    """)
    assert [link.status for link in (true, false, floored)] == ["proved", "refuted", "refuted"]
    assert true.conventions == ("Taken for an integer, as the end of a sum or product: n.",)
    assert floored.conventions == ()


@pytest.mark.parametrize(
    ("link", "status", "comment"),
    [
        (r"p \ln p \le 0", "unknown", "given p > 0"),
        (r"p \log_2 \frac{1}{p} \ge 0", "unknown", "given p > 0"),
        (r"\sum_{i=1}^n 1 = n", "unknown", "given n >= 1"),
        (r"(p + 1)! \ge 1", "unknown", "integers p"),
        (r"\ln p \le 0", "refuted", ""),
    ],
)
def test_a_link_that_fails_only_by_a_custom_is_no_erratum(audit, link, status, comment):
    [found] = audit(f"% symbounds: given 0 <= p <= 1; check\n\\[ {link} \\]")
    assert (found.status, found.suggestion.removeprefix("% symbounds: ")) == (status, comment)
    assert found.witness


@pytest.mark.parametrize(
    ("comment", "proviso"),
    [
        ("given x > 0", r"\forall x \in \mathbb{R}"),
        ("given x > 0", r"\text{for all real $x$}"),
        ("given x > 0", r"\forall |x| < 1"),
        ("given x > 0", r"\text{for } -1 < x < 1"),
        ("given x > y; given y > 0", r"(x \in [-1, 1])"),
        ("let x = 2", r"\forall x"),
    ],
)
def test_a_comment_does_not_narrow_a_name_that_the_display_binds(audit, comment, proviso):
    [found] = audit(f"% symbounds: {comment}; check\n\\[ |x| = x \\quad {proviso} \\]")
    assert (found.status, Fraction(found.witness["x"]) < 0) == ("unknown", True)
    assert comment.partition(";")[0].partition(" ")[2] in found.conventions[-1]


@pytest.mark.parametrize(("word", "first"), [(r"\text{if }", "unknown"), (r"\forall", "proved")])
def test_a_condition_that_ends_a_row_proves_no_other_row_unless_it_quantifies_the_chain(audit, word, first):
    display = rf"\begin{{align}} |x| &= x \\ &\le 2x \quad {word} x > 0 \end{{align}}"
    assert [link.status for link in audit(f"% symbounds: check\n{display}")] == [first, "proved"]


def test_a_defined_integer_stays_an_integer(audit):
    [found] = audit("% symbounds: integers m; let m = T/2; check\n\\[ \\lfloor m \\rfloor = m \\]")
    assert found.status == "proved"


def test_an_inner_definition_replaces_an_outer_one_until_its_environment_ends(audit):
    result = audit(r"""
        % symbounds: let c = 1
        \begin{proof}
        % symbounds: let $c = 2$
        \[ c = 2 \]
        \end{proof}
        \[ c = 1 \]
    """)
    assert [link.status for link in result] == ["proved", "proved"]


def test_a_definition_is_open_and_suggests_itself_as_a_comment(audit):
    result = audit("% symbounds: check\n\\[ r := x^2 \\ge 0 \\]")
    assert [(link.status, link.checked) for link in result] == [("open", False), ("proved", True)]
    assert (result.ok, result.claims[0].suggestion) == (True, "% symbounds: let r = x^2")


@pytest.mark.parametrize("rest", ["", r"\[ r := 1 \]", r"\[ x^2 \]", r"\[ x \lesssim y \]"])
def test_a_check_that_checks_nothing_fails(audit, rest):
    assert not audit(f"% symbounds: check\n{rest}").ok


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("gvien x > 0", "Did you mean 'given'?"),
        ("given", "needs a value"),
        ("given x >", ""),
        ("given x + 1", ""),
        (r"given \delta > 0", "between dollar signs"),
        (r"given $\frac{1}$", ""),
        ("given f(x) > 0", "`functions f`"),
        ("given log(x) > 0", "`log_base e`"),
        ("let r", "let r = 1/n"),
        ("let r = r + 1", "circular"),
        ("integers 2n", "not a name"),
        ("independent X, Y", "`random X`"),
        ("log_base 1", "base"),
        ("random X; given S = 2*X", "`random S`"),
        ("random X; given $2X = S$", "`random S`"),
        ("random X; given X - S = 0", "`random S`"),
    ],
)
@pytest.mark.parametrize("rest", [r"\[ x = x \]", ""], ids=["over a link", "alone"])
def test_a_faulty_comment_is_an_error_with_its_line(audit, comment, cause, rest):
    with pytest.raises(sb.InputError, match=rf"(?s)^paper\.tex:2:\d+: .*{re.escape(cause)}"):
        audit(f"Text.\n% symbounds: {comment}\n{rest}")


def test_a_comment_on_the_line_of_the_mark_gives_the_range_of_a_bare_quantifier(audit):
    display = "\\[ |x| = x \\quad \\forall x \\]"
    assert audit(f"% symbounds: given x > 0; check\n{display}").claims[0].status == "proved"
    assert audit(f"% symbounds: given x > 0\n% symbounds: check\n{display}").claims[0].status == "unknown"


def test_a_proof_that_cannot_be_matched_with_its_lemma_refutes_nothing(audit):
    [found] = audit(r"""
        \begin{lemma}
        % symbounds: given x > 0
        \end{lemma}
        \begin{lemma} \end{lemma}
        \begin{proof}[Proof of Lemma 1]
        % symbounds: check
        \[ |x| = x \]
        \end{proof}
    """)
    assert (found.status, r"\ref" in found.reason) == ("unknown", True)


@pytest.mark.parametrize(
    ("link", "fact"),
    [
        (r"c + \sum_{k=1}^n \|g_k\|^2 \le c + \sum_{k=1}^n B^2", "given norm(g(k)) <= B for k = 1..n"),
        (r"1 - \sqrt{a} \le 1 - \sqrt{b}", "given a >= b"),
        (r"2\sup_h R(h) + c \le 2r + c", r"given $\sup_h R(h) \le r$"),
    ],
)
def test_an_open_link_suggests_the_fact_in_which_its_sides_differ(audit, link, fact):
    [found] = audit(f"\\[ {link} \\]")
    assert found.status == "open" and found.suggestion.endswith(f"{fact}; check")


@pytest.mark.parametrize("arrow", [r"\implies", r"\iff"])
def test_a_conclusion_is_proved_from_its_premise(audit, arrow):
    result = audit(f"\\[ 2y + 1 \\le 5 {arrow} y \\le 2 {arrow} y \\le -3 \\]")
    assert [link.status for link in result] == ["unread", "proved", "open"]
    assert "2*y + 1 <= 5" in result.claims[1].statement


def test_conditions_do_not_decide_between_unrelated_terms_behind_a_common_part(audit):
    assert audit(r"\[ c + \sup_h R(h) \ge c - r \]").claims[0].status == "open"
