import re
import runpy
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
GENERATED = runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"]


def read(path):
    return path.read_text(encoding="utf-8")


def prose(path):
    return re.sub(r"(?ms)^```.*?^```", "", read(path))


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_page_has_not_drifted(name):
    assert read(ROOT / "docs" / name) == GENERATED[name](), "run: python docs/generate.py"


def test_the_improved_theorems_list_each_step_under_its_true_mark():
    claims = tomllib.loads(read(ROOT / "proofs_checks/improved/claims.toml"))["claim"]
    marks = {
        ("cited" if "cited" in c else "proved" if "text" not in c else "tested", c["id"]) for c in claims
    }
    rows = re.findall(r"(?m)^\| (proved|tested|cited) \| (`.*)", read(ROOT / "docs/improved.md"))
    assert {(mark, name) for mark, names in rows for name in re.findall("`(.*?)`", names)} == marks


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\((.*?)\)", read(ROOT / "README.md"))
    assert {ROOT / name for name in listed} == set(PAGES[1:])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_within_the_project_leads_somewhere(page):
    for address in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`.*?`|\$.*?\$", "", prose(page))):
        file, _, anchor = address.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), address
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], address


def test_the_files_and_definitions_that_the_architecture_names_exist():
    text = " ".join(prose(ROOT / "docs/architecture.md").split())
    mentions = re.findall(r"(?:`(\w+)` in )?`((?:\w+/)+(?:\w+\.\w+)?)`", text)
    assert len(mentions) > 50
    for name, file in mentions:
        path = ROOT / file if (ROOT / file).exists() else ROOT / "symbounds" / file
        assert path.exists(), file
        if name and path.suffix == ".py":
            assert re.search(rf"(?m)^(def |class )?{name}\b", read(path)), f"{name} in {file}"
