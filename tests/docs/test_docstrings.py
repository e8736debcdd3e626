"""What `help()` shows of the public names. Examples are doctests, in an empty folder with `sb` imported."""

import doctest
import inspect
import re

import pytest

import symbounds as sb
from symbounds.ledger import claim_tests

EXPORTS = {name: getattr(sb, name) for name in sb.__all__} | {"claim_tests": claim_tests}
METHODS = {
    f"{name}.{attribute}": method
    for name, kind in EXPORTS.items()
    if inspect.isclass(kind)
    for attribute, method in inspect.getmembers(kind, lambda m: inspect.isfunction(m) or inspect.ismethod(m))
    if not attribute.startswith("_") and method.__module__.startswith("symbounds")
}
# The other classes are results, which users do not build.
ENTRY_POINTS = {
    name: thing for name, thing in EXPORTS.items() if inspect.isfunction(thing) or name in ("Bound", "Claim")
}
PUBLIC = {"symbounds": sb, **EXPORTS, **METHODS}


def docstring(name):
    return inspect.cleandoc(PUBLIC[name].__doc__ or "")


@pytest.mark.parametrize("name", [name for name in PUBLIC if ">>>" in docstring(name)])
def test_the_examples_print_what_the_docstring_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(docstring(name), {"sb": sb}, name, None, None)
    failures = []
    doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test, out=failures.append)
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)


def test_each_public_name_has_a_docstring():
    # A dataclass with none is given its signature.
    assert [name for name in PUBLIC if not docstring(name) or docstring(name).startswith(f"{name}(")] == []


def test_each_entry_point_has_an_example():
    assert [name for name in ENTRY_POINTS if ">>>" not in docstring(name)] == []


@pytest.mark.parametrize("name", [*ENTRY_POINTS, *METHODS])
def test_a_docstring_names_each_parameter(name):
    """As `name` in a sentence, or at the head of a line of a list, alone or with others."""
    prose = re.sub(r"(?m)^ *>>> .*(\n.+)*", "", docstring(name))
    marked = re.findall(r"`\**(\w+)`", prose) + re.findall(r"(?m)^ *([\w*, ]+):", prose)
    named = {word.strip(" *") for words in marked for word in words.split(",")}
    assert set(inspect.signature(PUBLIC[name]).parameters) - {"self"} - named == set()
