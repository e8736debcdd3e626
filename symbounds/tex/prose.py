"""Words in a display: whether they are a name in a formula or a remark beside it, and what they say of it."""

import re
from enum import Enum, auto
from typing import NamedTuple

from symbounds.tex.items import Item, Kind
from symbounds.tex.standard import TEXTS, UPRIGHT, commands


class Role(Enum):
    AND = auto()  # it parts two formulas
    REASON = auto()
    CONDITION = auto()
    LOGIC = auto()  # no formula of the display is asserted by itself


class Setting(NamedTuple):
    """What stands around an item in its row."""

    before: Item | None  # the nearest that is no space
    after: Item | None
    follows_break: bool  # a gap, punctuation or the start of the row
    follows_space: bool  # a narrower one, but typeset
    precedes_break: bool


def _starting(words: str) -> re.Pattern[str]:
    """In capitals they are names, such as SO(3)."""
    return re.compile(rf"[\s,.;(\[]*(?![A-Z]{{2}})(?i:{words})(?![\w-])")


_ROLES = {
    Role.LOGIC: _starting(
        r"or|iff|if and only if|only if|implies|unless|otherwise|else|either|not|s\. ?t|subject to|subj"
        r"|such that|so that|there (is|exists?)|exists?|versus|vs|m(in|ax)imi[sz]e"
    ),
    Role.CONDITION: _starting(
        r"for|if|when|whenever|where|with|provided|assuming|assume|suppose|given|as (long|soon)|on|under"
        r"|in|up to|almost|uniformly|eventually|a\. ?[se]|w\. ?p|w\.?h\.?p|wp|let"
    ),
    Role.REASON: _starting(r"by|as|since|because|using|from|due to|see|cf|recall|follows|via"),
    Role.AND: _starting(r"and|so|hence|thus|therefore|then|but|while|whereas|also|i\. ?e|that is|similarly"),
}
_SYMBOLS = {
    **dict.fromkeys([r"\forall", "∀"], Role.CONDITION),
    **dict.fromkeys([r"\exists", r"\nexists", "∃", r"\pmod", r"\mod", r"\mid"], Role.LOGIC),
    r"\because": Role.REASON,
    r"\therefore": Role.AND,
}
_REMARK_STARTS = commands("triangleright rhd eqref ref cref Cref")
_PROOF_ENDS = commands("Box square blacksquare qedsymbol")
_STATED = r"\$[^$]*(?:[<=>]|\\(?:[lgn]eq?|in)(?![a-z]))[^$]*\$"  # a relation within words
# In a remark, these limit what the formula says.
_LIMITING = re.compile(
    r"\b(for (all|any|every|each|some|large|small)|if|when(ever)?|provided|with \w* ?probability|up to|plus"
    r"|minus|times|modulo|approximately|enough|sufficiently|tends|goes|grows|asymptotically|false|fails|mod"
    r"|infinitely|i\. ?o|(higher|lower)[- ]order"
    rf"|to \w+ order|w\. ?(h\. ?)?p)\b|\b(for|at|once) {_STATED}|\$ (is )?(even|odd)\b"
)
_FONTS = "|".join(re.escape(name) for name in sorted(TEXTS | UPRIGHT))
_DRESS = re.compile(rf"(?:{_FONTS})(?![a-z])\*?\s?|[{{}}]|\\(?:left|right|[Bb]igg?[lr]?)\b")
_BLANKS = re.compile(r"\\[ ,;:]|~|\\q?quad")
# In brackets: text and nothing else, text with a space in it, or a reference.
_REMARK = re.compile(
    rf"^\W*(\\left\W+)?({_FONTS})\{{[^{{}}]*\}}\W*(right\W+)?$"
    rf"|({_FONTS})\{{[^{{}}]*[ ~]|\\(\w*ref|cite\w*|because)\b"
)


def words(item: Item) -> str:
    """Its text without fonts, with the spaces that are typeset."""
    return _BLANKS.sub(" ", _DRESS.sub("", item.text))


def limits(remark: str) -> bool:
    """In `as $1 + x < e^x$ for all $x > 0$`, the condition is that of the fact which is cited."""
    fact = re.match(rf"(?:[^$]*\$[^$]*\$)*?[^$]*{_STATED}", remark)
    return bool(_LIMITING.search(fact[0] if fact else remark))


def is_prose(item: Item) -> bool:
    return item.kind == Kind.TEXT or item.kind == Kind.BRACKETS and bool(_REMARK.search(item.text))


def known_role(item: Item) -> Role | None:
    text = words(item)
    return next((role for role, pattern in _ROLES.items() if pattern.match(text)), None)


def role_of(item: Item, setting: Setting) -> Role | None:
    r"""None for mathematics, as the text is in `\text{Regret} \le 2\,\text{OPT}` and `P(\text{no error})`."""
    if item.tokens[0].text in _SYMBOLS:
        return _SYMBOLS[item.tokens[0].text]
    before, after = setting.before, setting.after
    is_marginal = item.text in _REMARK_STARTS or item.text in _PROOF_ENDS and after is None
    if is_marginal and setting.follows_break and before and not before.is_sign:
        return Role.REASON
    if not is_prose(item) or before and before.is_sign or after and after.is_script:
        return None
    text, known = words(item), known_role(item)
    if text.strip().startswith(("(", "[")):
        is_aside = _is_bracketed_aside(item, setting, known)
        known = Role.CONDITION if known == Role.LOGIC else known
    elif known:
        is_aside = setting.follows_break or setting.follows_space or setting.precedes_break or " " in text
    else:
        is_aside = _is_unknown_aside(item, setting)
    if not is_aside:
        return None
    is_remark = known in (None, Role.REASON) or known == Role.AND and after is None
    return Role.CONDITION if is_remark and limits(text) else known or Role.REASON


def _is_bracketed_aside(item: Item, setting: Setting, known: Role | None) -> bool:
    if known == Role.REASON:
        return True
    if setting.after and setting.after.is_sign:  # the name of a term
        return False
    if item.kind == Kind.TEXT:
        return setting.follows_break or setting.follows_space or words(item).startswith(" ")
    return setting.follows_break and (setting.after is None or setting.precedes_break)


def _is_unknown_aside(item: Item, setting: Setting) -> bool:
    text, after = words(item), setting.after
    if not setting.follows_break or after and after.is_sign:
        return False
    is_sentence = len(text.split()) > 1
    if setting.before is None:  # a heading
        return text.strip().endswith(":") or is_sentence and after is not None and setting.precedes_break
    is_name = any(token.text in UPRIGHT for token in item.tokens[:2]) and not is_sentence
    return not is_name and (is_sentence or after is None or text.endswith(" ") or after.kind == Kind.STOP)
