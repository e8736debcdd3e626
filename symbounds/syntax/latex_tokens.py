"""LaTeX to tokens. Only what cannot change the meaning is dropped, and an unknown command is refused."""

import re
from difflib import get_close_matches

from symbounds.syntax.advice import CONDITIONAL, DERIVATIVES, LIMITS, MATRICES
from symbounds.syntax.latex_notation import GREEK
from symbounds.syntax.names import ONE_ARGUMENT
from symbounds.syntax.notation import NOTATION
from symbounds.syntax.tokens import SYMBOLS, Token, ambiguity, check_length, error_at

FUNCTIONS = {name: name for name in (*ONE_ARGUMENT, "log", "min", "max") if name != "sqrt"}
# LaTeX's own operators, such as \arctan. A letter such as \Gamma is a function only where it is applied.
_OPERATORS = {
    written.latex[1:]: name
    for name, written in NOTATION.items()
    if written.latex[1:].isalpha() and written.latex[1:] not in GREEK.values()
}
FUNCTIONS |= {command: name for command, name in _OPERATORS.items() if NOTATION[name].reserved}
_SPELLINGS = {
    "<=": "le leq leqslant leqq",
    ">=": "ge geq geqslant geqq",
    "<": "lt",
    ">": "gt",
    "!=": "ne neq",
    "=": "coloneqq triangleq",
    "*": "cdot times ast",
    "/": "div slash",
    "{": "{ lbrace",
    "}": "} rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "|": "vert",
    "left|": "lvert",
    "right|": "rvert",
    "‖": "| Vert",
    "left‖": "lVert",
    "right‖": "rVert",
    "⟨": "langle",
    "⟩": "rangle",
    "and": "land wedge",
    "or": "lor vee",
    "extreme": "sup inf",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "⌈": "lceil",
    "⌉": "rceil",
    "frac": "frac dfrac tfrac cfrac nicefrac",
    "binom": "binom dbinom tbinom",
    "dots": "dots cdots ldots dotsb dotsm",
    "accent": "hat widehat bar overline tilde widetilde check breve mathcal mathfrak mathscr",
    **{
        name: name
        for name in ("sqrt", "sum", "prod", "over", "choose", "prime", "star", "int", "in", "infty")
    },
}
_COMMANDS = {command: kind for kind, commands in _SPELLINGS.items() for command in commands.split()}
_CHARACTERS = {
    **{spelling: symbol for spelling, symbol in SYMBOLS.items() if len(spelling) == 1 and symbol != "and"},
    **{sign: sign for sign in ("_", "&", "<=", ">=")},
    "{": "group",
    "}": "end group",
    "'": "prime",
    "′": "prime",
    "…": "dots",
    ":=": "=",
    "{,}": ",",
    ".": "stop",
    ";": "stop",
}
del _CHARACTERS["√"]  # it has no bar to show how far it reaches
_ADVICE = {
    command: advice
    for commands, advice in {
        "Rightarrow Leftrightarrow implies iff": "Give each relation by itself.",
        "forall text mbox": "Leave the words and conditions out, and give hypotheses separately.",
        "mathbf boldsymbol bm vec": "Write a vector as a plain letter, and declare it in the claim.",
        "top intercal": MATRICES,
        "lim limsup liminf to": LIMITS,
        "mathbb cup cap subset subseteq setminus": "It has no sets.",
        "mid": CONDITIONAL,
        "partial dot ddot nabla": DERIVATIVES,
        "pm mp": "Give the formula once for each sign.",
        "%": "Write a percentage as a number, such as 0.05.",
    }.items()
    for command in commands.split()
}
_VARIANTS = ("varepsilon", "vartheta", "varphi", "varrho")
_LETTERS = (*GREEK.values(), "ell", *_VARIANTS)
_PASTED_LETTERS = GREEK | dict(zip("εϑφϱϵϕℓ", (*_VARIANTS, "epsilon", "phi", "ell"), strict=True))
_OPENING, _CLOSING = (
    ("(", "[", "{", "⌊", "⌈", "⟨", "left|", "left‖"),
    (")", "]", "}", "⌋", "⌉", "⟩", "right|", "right‖"),
)
_DOUBLE_STRUCK = {"E": "E", "P": "P", "1": "ind", "I": "ind"}
_END = "(?![A-Za-z])"
_BRACED = r"\s*\{(?:[^{}]|\{[^{}]*\})*\}"
_WORD = r"[A-Za-z](?:[A-Za-z0-9]|\\_)*"
_SPACE = r"(?:\\[,;:> ]|~)"
TOKEN = re.compile(
    rf"""(?P<silent>\s|%[^\n]*(?=\n)|\\!|\\(?:tag\*?|label){_BRACED}
        |\\(?:(?:display|text)style|(?:no)?limits|nonumber|notag|qedhere|allowbreak){_END})
    |(?P<gap>\\(?:q?quad|enspace|hfill){_END}|\\(?:hspace\*?|h?phantom){_BRACED}|{_SPACE}(?:\s*{_SPACE})+)
    |(?P<thin>\\,)
    |(?P<space>{_SPACE})
    |(?P<line>\\\\\*?(?:\[\s*-?[0-9.]+\s*(?:pt|mm|cm|em|ex|in)\s*\])?)
    |(?P<shift>\$\$?|\\[][()])
    |\\begin\s*\{{(?P<begin>[^{{}}]*)\}}
    |\\end\s*\{{(?P<finish>[^{{}}]*)\}}
    |\\(?P<size>left|right|[Bb]igg?[lr]?){_END}
    |(?P<number>(?:[0-9]{{1,3}}(?:\\,[0-9]{{3}}(?![0-9]))+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)
    |\\(?:mathbbm?|mathds|mathbf(?=\s*\{{?\s*(?:1|[EP]\s*\}}?\s*(?:\\\w+\s*)?\[)))
        (?P<struck>\s*\{{\s*[EP1IRZ]\s*\}}|\s+[EPIRZ]|\s*1)
    |\\(?:text|textrm|mbox)\s*\{{\s*(?P<connective>and|or)\s*\}}
    |\\(?:mathrm|mathit|mathtt|mathsf|operatorname)\s*\{{\s*(?P<word>{_WORD})\s*\}}
    |\\(?:text|textrm|mbox)\s*\{{(?P<text>{_WORD})\}}
    |\{{\s*\\rm\s+(?P<roman>{_WORD})\s*\}}
    |(?<![A-Za-z])(?P<unescaped>{"|".join(FUNCTIONS)}){_END}
    |\\(?P<command>[A-Za-z]+|.)
    |(?P<character>[<>:!]=|\{{,\}}|.)""",
    re.VERBOSE | re.DOTALL,
)
_EXPONENT = re.compile(r"(?:\\,)?(?:[eE]|\\(?:mathrm|text|mathit)\{[eE]\})\{?([-+]?)\}?([0-9]+)")
_LAYOUT = ("gap", "space", "line", "shift", "begin", "finish", "size")


def tokenize_latex(text: str) -> list[Token]:
    """The tokens, with those of the layout still among them."""
    check_length(text)
    tokens: list[Token] = []
    for match in TOKEN.finditer(text):
        if match.lastgroup not in ("silent", "thin"):
            token = Token(*meaning(text, match), *match.span())
            tokens.append(sized(text, tokens.pop(), token) if tokens and tokens[-1].kind == "size" else token)
    return _settled(*with_plain_letters(tokens))


def with_plain_letters(*formulas: list[Token]) -> list[list[Token]]:
    """An author who has only one form of a letter means the letter."""
    letters = {token.text for tokens in formulas for token in tokens if token.kind == "name"}
    plain = {variant: variant[3:] for variant in _VARIANTS if variant[3:] not in letters}
    return [
        [t._replace(text=plain[t.text]) if t.kind == "name" and t.text in plain else t for t in tokens]
        for tokens in formulas
    ]


def _settled(tokens: list[Token]) -> list[Token]:
    """With each kind that depends on the neighbours: which way double bars face, and what has a range."""
    in_norm = False
    for place, token in enumerate(tokens):
        following = tokens[place + 1].kind if place + 1 < len(tokens) else "end"
        if token.kind == "‖":
            in_norm = not in_norm
            tokens[place] = token._replace(kind="left‖" if in_norm else "right‖")
        elif token.kind == "function" and token.text in ("min", "max") and following == "_":
            tokens[place] = token._replace(kind="extreme")
        elif token.kind == "word" and token.text == "Var" and following in ("(", "["):
            tokens[place] = token._replace(kind="operator")
    return tokens


def sized(text: str, size: Token, token: Token) -> Token:
    r"""The delimiter after \left, \right or \big."""
    opens, closes = size.text.endswith(("left", "l")), size.text.endswith(("right", "r"))
    kind = token.kind
    if kind in ("|", "‖") and (opens or closes):
        kind = ("left" if opens else "right") + kind
    if kind not in (_OPENING if opens else _CLOSING if closes else (*_OPENING, *_CLOSING, "|", "‖", "/")):
        raise error_at(text, size.start, f"Expected a bracket that \\{size.text} can stand before.")
    return Token(kind, token.text, size.start, token.end)


def meaning(text: str, match: re.Match[str]) -> tuple[str, str]:
    group = str(match.lastgroup)
    found: str = match[group]
    if group in _LAYOUT:
        return group, found
    if group == "struck":
        letter = found.strip("{} \t\n\r")
        return ("operator", _DOUBLE_STRUCK[letter]) if letter in _DOUBLE_STRUCK else ("numbers", letter)
    if group == "connective":
        return found, found
    if group == "number":
        if power := _EXPONENT.match(text, match.end()):
            letter = "E" if "E" in power[0] else "e"
            apart = f"{found}*{letter}{power[1] or '*'}{power[2]}"
            raise ambiguity(text, match.end(), f"{found}*10^({power[1]}{power[2]})", apart)
        return "number", found.replace(r"\,", "")
    if found in FUNCTIONS:
        return "function", FUNCTIONS[found]
    if group in ("word", "text", "roman"):
        return "word", found.replace(r"\_", "_")
    if group == "command":
        return _command(text, found, match.start())
    if found == "!=":
        raise ambiguity(text, match.start(), r"\ne", "! =")
    if found in _CHARACTERS:
        return _CHARACTERS[found], found
    if found in _PASTED_LETTERS or found.isascii() and found.isalpha():
        return "name", _PASTED_LETTERS.get(found, found)
    raise error_at(text, match.start(), f"Unexpected {found!r}.")


def _command(text: str, name: str, position: int) -> tuple[str, str]:
    if name in _COMMANDS:
        return _COMMANDS[name], name
    if name == "Pr":
        return "operator", "P"
    if name in _OPERATORS:
        return "function", _OPERATORS[name]
    if name in _LETTERS:
        return "name", name
    # Most unknown commands are sound LaTeX, so only a very near miss is taken for a slip.
    nearest = get_close_matches(name[:40], [*_COMMANDS, *_LETTERS, *FUNCTIONS], n=1, cutoff=0.75)
    hint = _ADVICE.get(name, f"Did you mean \\{nearest[0]}?" if nearest else "")
    shown = name[:40] if name.isprintable() else " "
    raise error_at(text, position, f"The formula language has nothing for \\{shown}. {hint}".strip())
