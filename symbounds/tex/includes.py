"""The commands that read other files: inputs, and the project's own packages and class."""

from pathlib import Path

from symbounds.tex.expander import Command, Expander
from symbounds.tex.macros import made_by
from symbounds.tex.standard import PACKAGES, commands
from symbounds.tex.stream import Input, Unreadable
from symbounds.tex.tokens import BEGIN, BLANK, PARAGRAPH, Lexer, Token, is_command, spelled, tokenize

MAX_OPEN_FILES = 50
_COST_OF_OPENING = 100  # in tokens, so that empty files count too


def open_file(expander: Expander, name: str, folders: tuple[Path, ...], *, is_package: bool = False) -> Input:
    inputs = expander.stream.inputs
    if any(source.name == name for source in inputs):
        raise Unreadable(f"'{name}' includes itself. The limit is one open copy of a file.")
    if len(inputs) >= MAX_OPEN_FILES:
        raise Unreadable(f"Files are included past the limit of {MAX_OPEN_FILES} within each other.")
    text = expander.sources.read(name)
    expander.spend(len(text) + _COST_OF_OPENING)
    lexer = Lexer(name, text, expander.verbatim, expander.report)
    inputs.append(Input(name, lexer, folders=folders, is_package=is_package or expander.in_package))
    return inputs[-1]


def _folders(expander: Expander) -> tuple[Path, ...]:
    return expander.stream.inputs[-1].folders


def _find(expander: Expander, name: str, folders: tuple[Path, ...]) -> str | None:
    name = name.strip('"')
    return expander.sources.find([name] if name.endswith(".tex") else [f"{name}.tex", name], folders)


def _include(expander: Expander, name: str, folders: tuple[Path, ...]) -> Input | None:
    if found := _find(expander, name, folders):
        return open_file(expander, found, folders)
    if expander.in_package:  # it is one of TeX's own
        return None
    raise Unreadable(f"There is no file '{name if Path(name).suffix else name + '.tex'}'.")


def _input(expander: Expander, call: Token) -> None:
    if expander.stream.peek() == "{":
        name = expander.name()
    else:
        name = ""
        while (token := expander.next_expanded()) is not None:
            if token.text in (*BLANK, PARAGRAPH, "}") or is_command(token.text):
                expander.stream.push([token])
                break
            name += token.text
    _include(expander, name, _folders(expander))


def _subfile(expander: Expander, call: Token) -> None:
    """Its own inputs are sought beside it first."""
    if source := _include(expander, expander.name(), _folders(expander)):
        source.folders = ((expander.sources.root / source.name).parent, *source.folders)


def _import(expander: Expander, call: Token) -> None:
    expander.stream.accept("*")
    folders = _folders(expander)
    folder = folders[0 if call.text.startswith(r"\sub") else -1] / expander.name()
    if source := _include(expander, expander.name(), (folder,)):
        source.folders += folders


def _if_exists(expander: Expander, call: Token) -> None:
    stream = expander.stream
    name, yes, no = expander.name(), stream.argument(), stream.argument()
    if call.text == r"\InputIfFileExists":
        yes += made_by(call, [r"\input", "{", *name, "}"])
    stream.push(yes if name and _find(expander, name, _folders(expander)) else no)


def _load(expander: Expander, call: Token, file: str) -> None:
    """A package that the project does not hold is taken to be installed, and is not read."""
    if file in expander.packages:
        return
    expander.packages.add(file)
    folders = _folders(expander)
    if found := expander.sources.find([file], folders):
        open_file(expander, found, folders, is_package=True)
    elif code := PACKAGES.get(file):
        expander.stream.push(tokenize(code, call.place))


def _packages(expander: Expander, call: Token) -> None:
    expander.stream.optional()
    first, _, rest = expander.name().partition(",")
    if rest:
        expander.stream.push(made_by(call, [call.text, "{", *rest, "}"]))
    _load(expander, call, first.strip() + (".cls" if "Class" in call.text else ".sty"))


def _class(expander: Expander, call: Token) -> None:
    stream = expander.stream
    options, name = spelled(stream.optional() or []), expander.name()
    if expander.in_document:  # a part that can be typeset alone: its preamble is not the document's
        while (token := stream.next()) and not (token.text == BEGIN and stream.name() == "document"):
            pass
    elif name != "subfiles":
        _load(expander, call, f"{name}.cls")
    elif main := _include(expander, options, _folders(expander)):
        main.is_preamble_only = True
        main.folders = ((expander.sources.root / main.name).parent,)
        stream.inputs[-2].folders += main.folders


def _endinput(expander: Expander, call: Token) -> None:
    """TeX still reads the rest of the line."""
    lexer = expander.stream.inputs[-1].lexer
    if lexer and all(expander.conditionals):
        lexer.stop_after(call.place.line)


def _option(expander: Expander, call: Token) -> None:
    """The code of a package's option may or may not be run."""
    stream = expander.stream
    if not stream.accept("*"):
        stream.argument()
    stream.push([*made_by(call, [r"\ifodd"]), *stream.argument(), *made_by(call, [r"\fi"])])


INCLUDES: dict[str, Command] = {
    **dict.fromkeys(commands("input include includestandalone"), _input),
    **dict.fromkeys(commands("subfile subfileinclude"), _subfile),
    **dict.fromkeys(commands("import subimport inputfrom subinputfrom includefrom subincludefrom"), _import),
    **dict.fromkeys(commands("IfFileExists InputIfFileExists"), _if_exists),
    **dict.fromkeys(commands("usepackage RequirePackage LoadClass LoadClassWithOptions"), _packages),
    r"\documentclass": _class,
    r"\endinput": _endinput,
    r"\DeclareOption": _option,
}
