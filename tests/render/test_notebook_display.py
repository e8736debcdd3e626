import re
import tempfile
from html import unescape
from pathlib import Path

import pytest

import symbounds as sb
from symbounds.catalogue.registry import theorems
from symbounds.display import Displayed

INPUTS = {"m": 10**6, "U": 10, "delta": 0.05}
RESULTS = {
    "Enclosure": (lambda: sb.enclose("2^-70", digits=3), "8.47"),
    "Claim": (lambda: sb.Claim("x^2 >= y", given="y <= 0"), "given"),
    "Verdict": (lambda: sb.prove("x^2 >= x"), "left side"),
    "Sharpened": (lambda: sb.sharpen("x <= c", constant="c", given="x <= 1", digits=2), "refuted at"),
    "Bound": (lambda: sb.Bound("1/m", given="m >= 1", name="<b>mine</b>"), "m >= 1"),
    "Evaluation": (lambda: sb.bound("wsss99.thm4.4").evaluate(**INPUTS), "0.04134190347951751823"),
    "Solution": (lambda: sb.bound("test-set").solve("n", target=0.01, k=0, delta=0.05), "299"),
    "Improvement": (lambda: sb.bound("wsss99.thm4.4").improve(**INPUTS), "not peer-reviewed"),
    "Constants": (sb.constants, "11051"),
    "Spectrum": (lambda: sb.spectrum([[1, 0], [0, 2], [1, 0]]), "exactly 0"),
    "Certification": (lambda: sb.certify([[1, 2], [-2, -1]] * 50, [1, -1] * 50), "must vouch"),
    "Audit": (lambda: sb.audit("ep99", only=["even-n"]), "All as expected"),
    "Finding": (lambda: sb.audit("ep99", only=["even-n"])["even-n"], "even-n"),
    "Optimum": (lambda: sb.optimize("x + 4/x", "x", given="x > 0", timeout=120), "never below"),
    "Inverse": (lambda: sb.invert("1/n", "n", target="t", given=["n > 0", "t > 0"], timeout=120), "exact"),
    "Rate": (lambda: sb.rate("1/n + 1/n^2", "n", given="n >= 1", timeout=120), "leading"),
    "ImprovedProof": (lambda: improved_proof(), "step"),
}


def improved_proof():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proof.toml")
        path.write_text("""
            let = { c = 1 }
            improve = { minimize = "c", constants = ["c"] }
            claim = [{ id = "step", statement = "x*(1 - x) <= c" }]
        """)
        return sb.improve(path)


def test_every_type_that_offers_a_display_is_tried_here():
    types = [name for name in sb.__all__ if isinstance(getattr(sb, name), type)]
    assert {name for name in types if issubclass(getattr(sb, name), Displayed)} == set(RESULTS)


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_shows_its_content(kind):
    make, content = RESULTS[kind]
    result = make()
    page = result._repr_html_()
    assert content in unescape(re.sub("<[^>]*>", "", page)) and "<b>" not in page
    assert content in result._repr_markdown_()


@pytest.mark.parametrize("name", theorems())
def test_each_entry_of_the_catalogue_is_typeset_with_no_command_left_over(name):
    formulas = re.findall("<math.*?</math>", sb.bound(name)._repr_html_())
    assert formulas and "\\" not in unescape("".join(formulas))


def test_only_an_exact_value_is_shown_without_an_approximation_sign():
    assert sb.enclose("1/4")._repr_markdown_() == "$0.25$\n"
    assert sb.enclose("1/3", digits=3)._repr_markdown_() == "≈\xa0$0.333$\n"
