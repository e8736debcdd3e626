"""The commands that define commands and environments."""

from collections.abc import Callable, Sequence
from functools import partial

from symbounds.tex.expander import Command, Expander
from symbounds.tex.macros import Alias, Doubt, Macro, Meaning, Parameter, body_of, made_by, texts_of
from symbounds.tex.standard import commands
from symbounds.tex.stream import Stream, Unreadable
from symbounds.tex.tokens import BEGIN, COMMENT, END, FAULT, SPACE, Token, spelled, trimmed

_STAR, _OPTION = Parameter("flag", ("*",)), Parameter("optional", ("[", "]"))
Signature = Callable[[Stream], tuple[Parameter, ...] | None]


def _name(stream: Stream) -> str:
    tokens = trimmed(stream.argument())
    if len(tokens) != 1:
        raise Unreadable("Expected the name of one command.")
    return tokens[0].text


def _text(stream: Stream) -> tuple[str, ...]:
    """An argument that is stored. A comment in it holds where it is written."""
    tokens = stream.argument()
    stream.passed_comments += [token for token in tokens if token.text == COMMENT]
    return texts_of(tokens)


def _macro(name: str, parameters: Sequence[Parameter] | None, body: Sequence[str]) -> Meaning:
    if parameters is not None and FAULT not in body:
        try:
            return Macro(tuple(parameters), body_of(body, len(parameters)))
        except Unreadable:
            pass
    return _beyond_reach(name)


def _beyond_reach(name: str) -> Doubt:
    return Doubt(f"{name} is defined in a way that only TeX can follow.")


def _store(expander: Expander, call: Token, name: str, meaning: Meaning) -> None:
    r"""\provide... yields to any definition, and \new... is an error in LaTeX if there is one."""
    verb, meanings = call.text.lower(), expander.meanings
    if verb.startswith(r"\provide") and meanings.is_defined(name):
        return
    if verb.startswith(r"\new") and name in meanings.own:
        meaning = meanings.perhaps(name, meaning)
    expander.define(name, meaning)


def _counted_parameters(stream: Stream) -> tuple[Parameter, ...] | None:
    """From [2][default]."""
    count = spelled(stream.optional() or []) or "0"
    default = stream.optional()
    if count not in list("0123456789"):
        return None
    first = [] if default is None else [_OPTION._replace(default=texts_of(default))]
    return (*first, *[Parameter()] * (int(count) - len(first)))


def _specified_parameters(stream: Stream) -> tuple[Parameter, ...] | None:
    """From a specification such as {s O{default} m}."""
    parameters = []
    with stream.only(stream.argument()):
        while stream.peek():
            letter = stream.token().text
            if letter == "m":
                parameters.append(Parameter())
            elif letter in ("s", "t"):
                parameters.append(_STAR if letter == "s" else Parameter("flag", (_name(stream),)))
            elif letter in list("oOdDrRgG"):
                parameter = Parameter("braced") if letter in "gG" else _OPTION
                if letter in "dDrR":
                    parameter = parameter._replace(delimiter=(_name(stream), _name(stream)))
                parameters.append(
                    parameter._replace(default=_text(stream)) if letter.isupper() else parameter
                )
            elif letter == "e":
                parameters += [Parameter("marked", (text,)) for text in _text(stream) if text != SPACE]
            elif letter not in ("+", "!"):
                return None
    return tuple(parameters)


def _command(signature: Signature, expander: Expander, call: Token) -> None:
    stream = expander.stream
    stream.accept("*")
    name = _name(stream)
    try:
        meaning = _macro(name, signature(stream), _text(stream))
    except Unreadable:
        expander.define(name, _beyond_reach(name))
        raise
    _store(expander, call, name, meaning)


def _environment(signature: Signature, expander: Expander, call: Token) -> None:
    stream = expander.stream
    stream.accept("*")
    name = expander.name()
    parameters, opening, closing = signature(stream), _text(stream), _text(stream)
    if r"\comment" in opening or r"\verbatim" in opening:
        expander.verbatim.add(name)
    elif name == "comment":  # the author's own, which is typeset
        expander.verbatim.discard(name)
    _store(expander, call, f"\\{name}", _macro(f"{BEGIN}{{{name}}}", parameters, opening))
    _store(expander, call, f"\\end{name}", _macro(f"{END}{{{name}}}", (), closing))


def _environment_with_body(expander: Expander, call: Token) -> None:
    r"""\NewEnviron, whose code has \BODY for the content."""
    stream = expander.stream
    name = expander.name()
    parameters, code = _counted_parameters(stream), _text(stream)
    end = (END, "{", *name, "}")
    if parameters is not None:
        parameters = (*parameters, Parameter("until", end))
        body = ("#", str(len(parameters)))
        code = tuple(part for text in code for part in (body if text == r"\BODY" else [text]))
    expander.define(f"\\{name}", _macro(f"{BEGIN}{{{name}}}", parameters, (*code, *end)))


def _def(expander: Expander, call: Token) -> None:
    stream = expander.stream
    name = stream.token().text
    try:
        pattern = texts_of(stream.before(("{",)))
        stream.push(made_by(call, "{"))
        body = _text(stream)
    except Unreadable:
        expander.define(name, _beyond_reach(name))
        raise
    if call.text in (r"\edef", r"\xdef", r"\protected@edef"):
        body = texts_of(expander.expanded(made_by(call, body)))
    runs: list[list[str]] = [[]]  # what stands before the first parameter, then each number and its delimiter
    for text in pattern:
        if text == "#":
            runs.append([])
        else:
            runs[-1].append(text)
    parameters = [Parameter("until", tuple(run[1:])) if run[1:] else Parameter() for run in runs[1:]]
    meaning = _macro(name, parameters if all(runs[1:]) else None, body)
    if isinstance(meaning, Macro):
        meaning = meaning._replace(prefix=tuple(text for text in runs[0] if text != SPACE))
    expander.is_next_global |= call.text in (r"\gdef", r"\xdef")
    expander.define(name, meaning)


def _let(expander: Expander, call: Token) -> None:
    stream = expander.stream
    name = stream.token().text
    stream.accept("=")
    other = stream.token().text
    expander.define(name, expander.meanings.copy_of(other))
    if other == r"\comment":
        expander.verbatim.add(name[1:])


def _global(expander: Expander, call: Token) -> None:
    token = expander.next_expanded()
    if token is not None:
        expander.stream.push([token])
        expander.is_next_global = expander.resolved(token).text in DEFINITIONS


def _operator(expander: Expander, call: Token) -> None:
    stream = expander.stream
    star = ["*"] if stream.accept("*") else []
    name = _name(stream)
    expander.define(name, _macro(name, (), [r"\operatorname", *star, "{", *_text(stream), "}"]))


def _paired_delimiter(expander: Expander, call: Token) -> None:
    r"""The star and the option only choose a size. \left and \right show which way a bar faces."""
    stream = expander.stream
    name = _name(stream)
    has_body, has_ends = "X" in call.text, call.text.endswith("PP")
    parameters = _counted_parameters(stream) if has_body else (Parameter(),)
    before = _text(stream) if has_ends else ()
    left, right = [texts_of(trimmed(stream.argument())) or (".",) for _ in range(2)]
    after = _text(stream) if has_ends else ()
    inner = [text for text in _text(stream) if text != r"\delimsize"] if has_body else ["#", "1"]
    meaning = _macro(name, parameters, [*before, r"\left", *left, *inner, r"\right", *right, *after])
    if isinstance(meaning, Macro):
        body = tuple(part + 2 if isinstance(part, int) else part for part in meaning.body)
        meaning = Macro((_STAR, _OPTION, *meaning.parameters), body)
    expander.define(name, meaning)


def _switch(expander: Expander, call: Token) -> None:
    name = expander.stream.token().text
    expander.define(name, Alias(r"\iffalse"))
    for value in ("true", "false"):
        expander.define(f"\\{name[3:]}{value}", Macro(body=(r"\let", name, rf"\if{value}")))


def _theorem(expander: Expander, call: Token) -> None:
    stream = expander.stream
    stream.accept("*")
    stream.optional()
    name = expander.name()
    stream.optional()
    expander.verbatim.discard(name)
    expander.theorems[name] = name if call.text == r"\declaretheorem" else stream.name()


def _verbatim(expander: Expander, call: Token) -> None:
    expander.stream.optional()
    name = expander.name()
    if call.text.startswith(r"\include"):
        expander.verbatim.discard(name)
    else:
        expander.verbatim.add(name)


def _opaque(expander: Expander, call: Token) -> None:
    """A definition or a patch that is not followed. It must not leave the old meaning standing."""
    expander.stream.accept("*")
    expander.stream.optional()
    name = _name(expander.stream)
    expander.define(name, _beyond_reach(name))


def _character_code(expander: Expander, call: Token) -> None:
    r"""\mathcode`\*=..., or a \catcode that makes a character a macro."""
    stream = expander.stream
    if stream.accept("`"):
        character = stream.token().text[-1]
        stream.accept("=")
        is_active = stream.peek() == r"\active" or stream.accept("1") and stream.accept("3")
        if (is_active or call.text == r"\mathcode") and character not in "%{}\\ ":
            expander.define(character, _beyond_reach(f"'{character}'"))


def _at_begin_document(expander: Expander, call: Token) -> None:
    code = expander.stream.argument()
    if expander.in_document:
        expander.stream.push(code)
    else:
        expander.at_begin_document += code


def _named(names: str, command: Command) -> dict[str, Command]:
    return dict.fromkeys(commands(names), command)


def _with_verbs(noun: str) -> str:
    return " ".join(verb + noun for verb in ("New", "Renew", "Provide", "Declare"))


DEFINITIONS: dict[str, Command] = {
    **_named(
        "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd "
        "providerobustcmd",
        partial(_command, _counted_parameters),
    ),
    **_named(_with_verbs("DocumentCommand"), partial(_command, _specified_parameters)),
    **_named(_with_verbs("ExpandableDocumentCommand"), partial(_command, _specified_parameters)),
    **_named("newenvironment renewenvironment", partial(_environment, _counted_parameters)),
    **_named(_with_verbs("DocumentEnvironment"), partial(_environment, _specified_parameters)),
    **_named("NewEnviron RenewEnviron", _environment_with_body),
    **_named("def gdef edef xdef protected@edef", _def),
    **_named("let", _let),
    **_named("long protected outer relax", lambda expander, call: None),
    **_named("global", _global),
    **_named("DeclareMathOperator", _operator),
    **_named("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP", _paired_delimiter),
    **_named("newif", _switch),
    **_named("newtheorem spnewtheorem declaretheorem", _theorem),
    **_named(
        "excludecomment includecomment excludeversion includeversion lstnewenvironment "
        "DefineVerbatimEnvironment",
        _verbatim,
    ),
    **_named(
        "DeclareMathSymbol DeclareMathDelimiter DeclareMathAccent DeclareMathRadical mathchardef chardef "
        "futurelet patchcmd apptocmd pretocmd xpatchcmd xapptocmd xpretocmd appto preto gappto gpreto "
        "g@addto@macro newcommandx renewcommandx newcommandtwoopt renewcommandtwoopt letcs pgfmathsetmacro",
        _opaque,
    ),
    **_named("mathcode catcode", _character_code),
    **_named("AtBeginDocument AtEndPreamble", _at_begin_document),
}
