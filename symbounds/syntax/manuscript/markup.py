"""A manuscript's LaTeX to tokens.

A symbol that the language lacks is a token of the kind "other", which may stand in an unknown part.
"""

import re
from functools import lru_cache

from symbounds.errors import InputError
from symbounds.syntax.cursor import CLOSERS
from symbounds.syntax.latex_cursor import BIG_OPERATORS
from symbounds.syntax.latex_doubts import BARE_WORD
from symbounds.syntax.latex_layout import runs_on
from symbounds.syntax.latex_tokens import FUNCTIONS, TOKEN, meaning, sized
from symbounds.syntax.manuscript.bars import with_bars_paired, with_even_bars
from symbounds.syntax.manuscript.dressing import undressed
from symbounds.syntax.manuscript.pieces import Unread
from symbounds.syntax.names import OTHER_SPELLINGS
from symbounds.syntax.tokens import MAX_LENGTH, Token

MAX_DEPTH = 50
MAX_OPERATORS = 100  # each may look over the rest of the formula

_MEANINGS = {
    ("top", "top"): "top intercal",
    ("accent", "grad"): "nabla",
    ("accent", "bold"): "mathbf boldsymbol bm pmb vec Vec bf mathbfit",
    ("accent", "mathcal"): "cal",
    ("accent", "under"): "underline",
    ("accent", "ring"): "mathring",
    ("accent", "dot"): "dot",
    ("accent", "ddot"): "ddot",
    ("gap", ""): "enskip",
    ("silent", ""): "qty protect relax",
    ("extreme", "lim"): "lim",
    ("extreme", "limsup"): "limsup",
    ("extreme", "liminf"): "liminf",
    ("mid", "|"): "mid",
    ("dots", "dots"): "dotsc dotso hdots",
    ("wrapper", "op"): "mathop mathclap mathord",
    ("wrapper", "set"): "Set set",
    ("wrapper", "under"): "underset",
    ("wrapper", "brace"): "underbrace overbrace cancel bcancel smash",
}
_WORDS = "det dim deg gcd lg cot sec csc Re Im"
_SYMBOLS = """sim colon forall exists nexists cup cap bigcup bigcap bigwedge bigvee subset subseteq supset
    supseteq subsetneq setminus backslash emptyset varnothing notin ni not neg lnot circ odot otimes oplus
    dagger perp bot to mapsto rightarrow leftarrow gets longrightarrow Rightarrow implies iff partial
    arg ker pm mp substack stackrel overset atop succeq preceq succ prec mathbb mathds
    mathbbm # sharp parallel triangle angle bullet varpi varsigma imath jmath equiv bmod approx longmapsto
    asymp simeq ll gg uparrow downarrow bigoplus bigotimes"""
_COMMANDS = {
    **{name: kind for kind, names in _MEANINGS.items() for name in names.split()},
    **{name: ("word", name) for name in _WORDS.split()},
    **{name: ("other", name) for name in _SYMBOLS.split()},
}
_OPERATOR_WORDS = {
    **dict.fromkeys(("Pr", "Prob"), ("operator", "P")),
    **dict.fromkeys(("Var", "var"), ("operator", "Var")),
    **{name: ("extreme", name) for name in ("sup", "inf", "esssup", "essinf", "lim", "limsup", "liminf")},
    **{name: ("function", function) for name, function in FUNCTIONS.items()},
    **{name: ("other", name) for name in ("arg", "argmin", "argmax", "minimize", "maximize")},
}
_UPRIGHT = "mathrm|mathit|mathtt|mathsf|operatorname|text(?:rm|up|sf|sc|tt|it|bf|normal)?|mbox|hbox"
_SWITCHES = "rm|sf|sc|tt|it|tiny|small|[a-z]+(?:shape|family|size)|normalfont"
_MARKUP = re.compile(
    rf"""(?P<silent>\\(?:left|right)\s*\.|\\(?:middle|[Bb]igg?m|(?:script)+style|mathstrut)(?![A-Za-z])
        |\\(?:text)?color\s*\{{\w+\}}|\\mkern\s*-?[0-9.]+\s*mu)
    |(?P<expectation>(?:\\(?:mathbf|bm|boldsymbol)\s*(?:\{{\s*E\s*\}}|\{{\{{E\}}\}}|\sE)|\{{\s*\\bf\s+E\s*\}})(?=\s*[_[(\\}}]))
    |(?P<bold>\\textbf(?=\s*\{{(?![EP])[A-Za-z01]\}}))
    |(?P<variance>\\mathbb\s*(?:\{{V\}}|\sV)(?=\s*(?:[_[(]|\\left|\\[Bb]ig)))
    |\\(?:left|[Bb]igg?l)\s*(?P<opening><)|\\(?:right|[Bb]igg?r)\s*(?P<closing>>)
    |\\(?:{_UPRIGHT})\*?\s*\{{\s*(?:\\(?:{_SWITCHES})\b\s*)*(?P<words>(?:[^{{}}\\$]|\\[_,; ])*)\}}
    |\{{\s*\\(?:rm|sf|sc|tt|it|bf(?=\s+[A-Za-z]{{2}}))\s+(?P<switched>(?:[^{{}}\\$]|\\[_,; ])*)\}}
    |\\mathbf\s*(?:\{{(?P<heavy>[A-Za-z]{{2,}})\}}|\{{\{{(?P<heavier>[A-Za-z]{{2,}})\}}\}})
    |\\(?:mathrm|mathsf)\s+(?P<letter>[A-Za-z])
    |(?P<prose>\\(?:text[a-z]*|mbox)\s*\{{(?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})*\}})
    |(?P<upright>\\(?:operatorname\*?|mathrm|mathsf|mathit)(?=\s*\{{))
    |(?P<dots>\.\.\.+)
    |(?P<colon>:(?!=))""",
    re.VERBOSE,
)
_MARKUP_MEANINGS = {
    "expectation": ("operator", "E"),
    "bold": ("accent", "bold"),
    "variance": ("operator", "Var"),
    "opening": ("⟨", "<"),
    "closing": ("⟩", ">"),
    "colon": ("other", ":"),
    "upright": ("wrapper", "upright"),
}
_LETTERS = re.compile("[A-Za-z]+")
_LAYOUT = ("gap", "space", "line", "&")


@lru_cache(maxsize=256)  # the hypotheses are read again beside each link
def tokens_of(text: str, source: int) -> tuple[Token, ...]:
    if len(text) > MAX_LENGTH:
        raise Unread(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.", source, 0)
    tokens = with_bars_paired(undressed(_without_layout(with_even_bars(_scanned(text, source)), source)))
    for token in [token for token in tokens if token.kind in BIG_OPERATORS][MAX_OPERATORS:]:
        raise Unread(
            f"The formula has more operators than the limit of {MAX_OPERATORS}.", source, token.start
        )
    while tokens and tokens[-1].kind in (",", "stop"):
        tokens.pop()
    return (*tokens, Token("end", "", len(text), len(text)))


def _scanned(text: str, source: int) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        try:
            token = _token_at(text, position)
            if token.kind != "silent" and tokens and tokens[-1].kind == "size":
                token = token._replace(kind=token.kind.removeprefix("left").removeprefix("right"))
                token = sized(text, tokens.pop(), token)
        except InputError as error:
            raise Unread(str(error).splitlines()[0], source, position) from None
        if token.kind in ("begin", "finish"):
            raise Unread(f"The formula language has nothing for '{token.text[:40]}'.", source, position)
        tokens += [token] * (token.kind not in ("silent", "thin"))
        position = token.end
    return tokens


def _token_at(text: str, position: int) -> Token:
    if match := _MARKUP.match(text, position):
        return Token(*_markup(str(match.lastgroup), match), *match.span())
    run, before = _LETTERS.match(text, position), text[position - 1 : position]
    if run and not (before.isalpha() or before in ("^", "_")) and _is_word(run[0]):
        return Token(*_upright(run[0]), *run.span())
    match = TOKEN.match(text, position)
    assert match  # its last alternative takes any character
    if match.lastgroup in ("silent", "thin"):
        return Token("silent", "", *match.span())
    return Token(*(_COMMANDS.get(match["command"]) or meaning(text, match)), *match.span())


def _markup(group: str, match: re.Match[str]) -> tuple[str, str]:
    found = match[group]
    if group in ("heavy", "heavier") and len(found) == 2 and found != "Pr":
        return "other", found  # a product, such as Ax
    if match[0].startswith(r"\mathit") and re.fullmatch("[A-Za-z]", found):
        return "name", found  # as every letter is set
    if group in ("words", "switched", "letter", "heavy", "heavier"):
        return _upright(re.sub(r"\\[,; ]", " ", found).replace(r"\_", "").strip())
    return _MARKUP_MEANINGS.get(group, (group, found))


def _is_word(run: str) -> bool:
    """Letters with no command that are a word all the same, and hide no function as nlog does."""
    if run in _OPERATOR_WORDS:
        return True
    return bool(BARE_WORD.fullmatch(run)) and not any(name in run for name in ("log", "ln", "exp", "sqrt"))


def _upright(words: str) -> tuple[str, str]:
    if words in ("and", "or"):
        return words, words
    if not words:
        return "space", words
    if words.replace(" ", "") in _OPERATOR_WORDS:
        return _OPERATOR_WORDS[words.replace(" ", "")]
    if re.fullmatch("[A-Za-z][A-Za-z0-9]*", words):
        return "word", OTHER_SPELLINGS.get(words, words) if words.startswith("ar") else words
    return "prose", words


def _without_layout(tokens: list[Token], source: int) -> list[Token]:
    r"""Outside brackets, a gap goes only where the formula runs on. The rows of a \substack form a list."""
    kept: list[Token] = []
    breaks: set[str] = set()
    depth, is_stacked = 0, False
    for token in tokens:
        if token.kind in _LAYOUT:
            breaks.add(token.kind)
            continue
        is_inner = not (breaks and kept) or depth or token.kind in (",", "stop")
        if not (is_inner or runs_on(kept[-1].kind, breaks, token.kind, False)):
            raise Unread("A second formula or a condition starts here.", source, token.start)
        if "line" in breaks and depth and is_stacked:
            kept.append(Token(",", ",", token.start, token.start))
        if token.kind != "|":
            depth = max(0, depth + (token.kind in CLOSERS) - (token.kind in CLOSERS.values()))
        if depth > MAX_DEPTH:
            message = f"The formula is nested more deeply than the limit of {MAX_DEPTH}."
            raise Unread(message, source, token.start)
        is_stacked = is_stacked or token.text == "substack"
        kept.append(token)
        breaks.clear()
    return kept
