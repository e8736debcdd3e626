"""What `optimize`, `invert` and `rate` share."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import symbounds as sb
from symbounds.cli import main
from symbounds.deriving.obligations import proved
from symbounds.deriving.problem import Problem
from symbounds.deriving.reading import read_problem
from symbounds.deriving.symbolic import attempt
from symbounds.deriving.tidying import tidied
from symbounds.kernel.limits import OutOfTime, time_limit
from symbounds.syntax import as_relations, as_term, show

PROBLEM = read_problem("a + b + n + delta", "n", given=["a > 0", "b > a", "n >= 1", "0 < delta < 1"])


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("sqrt(2)*sqrt(a)/sqrt(n)", "sqrt(2*a/n)"),
        ("(ln(2) + ln(n) - ln(delta))/(2*a^2)", "ln(2*n/delta)/(2*a^2)"),
        ("a^2/(n - b*n/(a + b)) + b*(a + b)/n", "(a + b)^2/n"),
        ("exp(a*ln(n))*exp(a*ln(b))", "(b*n)^a"),
    ],
)
def test_a_formula_is_printed_as_a_paper_would(long, short):
    assert show(tidied(as_term(long), PROBLEM)) == short


def random_formula(source, depth):
    if not depth:
        return source.choice(["a", "b", "n", "delta", "2", "(b - a)", "(a + b)", "ln(1/delta)"])
    shape = source.choice(
        ["{} + {}", "{}*{}", "{}/{}", "sqrt({})*{}", "ln(1 + {})/{}", "{}^(2/3) + {}", "min({}, {})"]
    )
    return "(" + shape.format(*[random_formula(source, depth - 1) for _ in range(2)]) + ")"


def test_tidying_keeps_the_value():
    source, point = random.Random(3), {"a": "0.7", "b": "1.9", "n": "11", "delta": "0.3"}
    for formula in [random_formula(source, 2) for _ in range(8)]:
        texts = [f"{text} + 0*a*b*n*delta" for text in (formula, show(tidied(as_term(formula), PROBLEM)))]
        before, after = [float(sb.enclose(text, at=point)) for text in texts]
        assert after == pytest.approx(before, rel=1e-12), texts


def test_work_that_never_looks_at_the_clock_is_stopped_from_any_thread():
    def endless():
        while True:
            try:  # noqa: SIM105
                sum(range(100))
            except Exception:  # as SymPy does
                pass

    def limited():
        with time_limit(0.01):
            return attempt(endless)

    with ThreadPoolExecutor(1) as pool, pytest.raises(OutOfTime):
        pool.submit(limited).result()
    assert (attempt(endless, 0.01), attempt(lambda: 1 / 0), attempt(lambda: 5)) == (None, None, 5)


def test_nothing_is_proved_because_the_hypotheses_are_empty():
    empty = Problem(as_term("x"), ("x",), as_relations("1 < x < 0"))
    assert sb.prove("x > 2", given="1 < x < 0").status == "proved"
    assert proved(empty.claim(*as_relations("x > 2")), 600) is None


def test_the_command_saves_a_certificate_that_verify_replays(tmp_path, capsys):
    path = str(tmp_path / "proof.json")
    problem = ["optimize", "a/h + h*T", "T=4", "--over", "h", "--given", "h > 0", "--given", "a > 0"]
    assert main([*problem, "--timeout", "600", "--json", "--explain", "--certificate", path]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["status"], result["at"], result["value"]) == ("optimal", {"h": "sqrt(a)/2"}, "4*sqrt(a)")
    assert result["statement"] in result["explanation"]
    assert (
        sb.verify(path, claim=result["statement"].partition(", given")[0], given=["h > 0", "a > 0"]).status
        == "proved"
    )


def test_a_rate_towards_zero_is_stated_for_positive_values_only(capsys):
    assert main(["rate", "x + x^2", "--in", "x", "--to", "0", "--given", "x > -1", "--timeout", "600"]) == 0
    assert "0 < x <= 1" in capsys.readouterr().out


@pytest.mark.parametrize(("value", "caveat"), [("0.01", "is an assumption"), ("a", "may fail at other")])
def test_a_changed_constant_of_a_theorem_is_named(value, caveat):
    assert read_problem("wsss99.thm4.4", "m").caveats == ()
    assert caveat in read_problem("wsss99.thm4.4", "m", {"alpha0": value}).caveats[0]


def test_an_undefined_value_is_refused():
    with pytest.raises(sb.InputError, match="1/0 of 'a' is undefined"):
        read_problem("x^2 + a", "x", {"a": "1/0"})
