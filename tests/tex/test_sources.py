"""The files of a manuscript."""

import pytest

from symbounds.errors import InputError
from symbounds.tex import expander
from symbounds.tex.read import read_document

DISPLAY = r"\[ a = b \]"


@pytest.mark.parametrize(
    "command",
    [
        r"\input{parts/one}",
        r"\input parts/one.tex ",
        r"\include{./parts/one}",
        r"\def\folder{parts}\input{\folder/one}",
        r"\subfile{parts/one}",
        r"\import{parts/}{one}",
        r"\InputIfFileExists{parts/one}{}{}\InputIfFileExists{none}{}{}",
    ],
)
def test_an_included_file_is_read_where_it_stands(read, command):
    document = read(DISPLAY + command + DISPLAY, {"parts/one.tex": "\n" + DISPLAY + "\\endinput\n" + DISPLAY})
    assert [link.place[:2] for link in document.links] == [
        ("main.tex", 1),
        ("parts/one.tex", 2),
        ("main.tex", 1),
    ]
    assert document.problems == ()


def test_input_seeks_from_the_main_file_and_import_from_the_imported_folder(links):
    files = {"parts/one.tex": r"\input{two}", "two.tex": r"\[ a = 1 \]", "parts/two.tex": r"\[ a = 2 \]"}
    assert links(r"\input{parts/one} \import{parts}{one}", files) == "a=1; a=2"


def test_the_projects_own_class_and_packages_define_macros(links):
    files = {
        "own.cls": r"\RequirePackage{first}\renewcommand{\small}{\@setfontsize\small\@ixpt\@xpt}"
        r"\def\large{\@setsize\large{14pt}\@xiipt\@xiipt}\large",
        "first.sty": r"\newcommand{\my@half}{1/2}\newcommand{\half}{\my@half}",
        "style/second.sty": r"\usepackage{first}\newcommand{\one}{2\half}",
    }
    main = r"\documentclass[a4]{own}\usepackage{amsmath, style/second}\begin{document}\[ \small 1 = \one \]"
    assert links(main, files) == "1=21/2"


def test_a_subfile_has_the_preamble_of_its_main_file_and_no_other(read):
    part = r"\documentclass[../main]{subfiles}\def\g{0}\begin{document}\[ \f = \g \]\end{document}"
    main = r"\documentclass{book}\def\f{a}\def\g{1}\begin{document}\subfile{parts/one}\[ b = 2 \]"
    whole = read(main, {"parts/one.tex": part})
    alone = read_document(whole.root / "parts/one.tex", root=whole.root)
    assert [link.left.text + link.right.text for link in whole.links] == ["a1", "b2"]
    assert [link.left.text + link.right.text for link in alone.links] == ["a0"]


def test_a_missing_file_is_reported_and_the_rest_is_read(read):
    document = read("\n  \\input{lost}" + DISPLAY)
    assert list(map(str, document.problems)) == ["main.tex:2:3: There is no file 'lost.tex'."]
    assert len(document.links) == 1


@pytest.mark.parametrize(
    "command",
    [
        r"\input{../secret}",
        r"\input{FOLDER/secret}",
        r"\input{link}",
        r"\import{up}{secret}",
        r"\usepackage{../secret}",
    ],
)
def test_nothing_outside_the_root_is_opened(read, tmp_path, command):
    (tmp_path / "paper").mkdir()
    for name in ("secret.tex", "secret.sty"):
        (tmp_path / name).write_text(DISPLAY)
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "secret.tex")
    (tmp_path / "paper/up").symlink_to(tmp_path)
    document = read(command.replace("FOLDER", tmp_path.as_posix()))
    assert list(document.sources) == ["main.tex"]
    assert ["outside the root" in problem.message for problem in document.problems] == [True]
    wider = read_document(tmp_path / "paper/main.tex", root=tmp_path)
    assert (len(wider.sources), wider.problems) == (2, ())


def test_the_main_file_must_exist_within_the_root(read):
    root = read(DISPLAY, {"parts/one.tex": ""}).root
    with pytest.raises(InputError, match="outside the root"):
        read_document(root / "main.tex", root=root / "parts")
    with pytest.raises(InputError, match="Did you mean 'main.tex'"):
        read_document(root / "mian.tex")
    with pytest.raises(InputError, match="no folder"):
        read_document(root / "main.tex", root=root / "lost")


def test_files_that_include_each_other_are_read_once(read):
    document = read(r"\input{one}", {"one.tex": DISPLAY + r"\input{main}"})
    assert len(document.links) == 1
    assert [problem.place.file for problem in document.problems if "limit" in problem.message] == ["one.tex"]


def test_files_that_multiply_hit_the_limit_of_the_whole_document(read, monkeypatch):
    monkeypatch.setattr(expander, "MAX_TOKENS", 1000)
    files = {f"f{level}.tex": rf"\input{{f{level + 1}}}" * 2 for level in range(30)}
    document = read(r"\input{f0}", files | {"f30.tex": ""})
    assert "past the limit of 1,000 tokens" in document.problems[0].message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(read, encoding, line_end):
    lines = ["% symbounds: cited Hölder", "% \\[ x = y \\]", r"é \[ a = b \]", ""]
    [link] = read(line_end.join(lines).encode(encoding)).links
    assert (str(link.place), link.mark.text) == ("main.tex:3:8", "Hölder")


@pytest.mark.parametrize(
    "source",
    [
        r"\begin{document} \ifdefined\short \end{document} \fi \[ a = b \] \end{document} \[ c = d \]",
        r"\newtheorem{comment}{Comment} \begin{comment} \[ a = b \] \end{comment}",
        r"\newenvironment{comment}{\itshape}{} \begin{comment} \[ a = b \] \end{comment}",
    ],
)
def test_what_may_be_typeset_is_not_left_out(links, source):
    assert links(source) == "a=b"
