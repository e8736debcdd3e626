r"""The many spellings of one thing, such as \mathop{\mathbb E}_x and \underset{x}{\mathbb E}, become one."""

from symbounds.syntax.cursor import BRACKETS, CLOSERS
from symbounds.syntax.latex_cursor import BIG_OPERATORS, NAME_STARTS, partners_of
from symbounds.syntax.tokens import Token

_TAKE_ARGUMENTS = ("_", "^", "accent", "frac", "binom", "sqrt", "end group")


def undressed(tokens: list[Token]) -> list[Token]:
    return _Dressing(tokens).between(0, len(tokens))


class _Dressing:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.partners = tokens, partners_of(tokens)
        self.openers = {close: opener for opener, close in self.partners.items()}

    def kind(self, place: int) -> str:
        return self.tokens[place].kind if 0 <= place < len(self.tokens) else "end"

    def is_group(self, place: int) -> bool:
        return self.kind(place) == "group" and place in self.partners

    def inside(self, group: int) -> list[Token]:
        return self.between(group + 1, self.partners[group])

    def braced(self, group: int, inner: list[Token]) -> list[Token]:
        return [self.tokens[group], *inner, self.tokens[self.partners[group]]]

    def between(self, place: int, end: int) -> list[Token]:
        found: list[Token] = []
        while place < end:
            item, place = self.item(place)
            found += item
        return found

    def item(self, place: int) -> tuple[list[Token], int]:
        """What the construct at `place` becomes, and the place after it."""
        token, following = self.tokens[place], place + 1
        if self.is_group(place):
            return self.group(place), self.partners[place] + 1
        if token.kind in ("_", "^") and self.kind(following) == "accent":
            script, end = self.argument(following)
            return [token, _made("group", "{", token), *script, _made("end group", "}", script[-1])], end
        if token.kind == "number" and token.text.isdigit() and token.text[1:] and self.takes_digit(place):
            first = Token("number", token.text[0], token.start, token.start + 1)
            return [first, Token("number", token.text[1:], token.start + 1, token.end)], following
        if token.kind == "frac" and self.holds_differential(place):
            return self.before_differential(place)
        if token[:2] == ("wrapper", "op") and not self.is_group(following):
            return [], following
        digit = self.tokens[following] if self.kind(following) == "number" else None
        if token[:2] == ("accent", "bold") and digit and digit.text == "1":
            return [Token("operator", "ind", token.start, digit.end)], following + 1
        if not self.is_group(following) or token.kind not in ("wrapper", "accent", "^"):
            return [token], following
        inner, end = self.inside(following), self.partners[following] + 1
        if token.kind == "^":
            return [
                t for script in _superscripts(inner) for t in (token, *self.braced(following, script))
            ], end
        if token[:2] == ("accent", "bold") and [part.text for part in inner] in (["grad"], ["1"]):
            sign = inner[0] if inner[0].kind == "accent" else inner[0]._replace(kind="operator", text="ind")
            return [sign._replace(start=token.start, end=self.tokens[end - 1].end)], end
        if token.kind == "accent":  # \hat{x_i} is \hat{x}_i
            return [token, *(inner if _is_subscripted(inner) else self.braced(following, inner))], end
        if token.text == "set":
            return [_made("{", r"\{", token), *inner, _made("}", r"\}", self.tokens[end - 1])], end
        if token.text == "upright" and sum(part.kind in ("name", "word") for part in inner) > 1:
            return [
                Token("other", " ".join(part.text for part in inner), token.start, self.tokens[end - 1].end)
            ], end
        if token.text == "under" and self.kind(end) not in ("end", "end group"):
            base, last = (self.inside(end), self.partners[end] + 1) if self.is_group(end) else self.item(end)
            return [*base, _made("_", "_", token), *self.braced(following, inner)], last
        if token.text == "brace":
            if self.kind(end) in ("_", "^") and self.kind(end + 1) not in ("end", "end group"):
                end = self.argument(end + 1)[1]
            is_summand = self.kind(place - 1) in ("end", "+", *BRACKETS)
            is_summand = is_summand and self.kind(end) in ("end", "+", "-", *CLOSERS.values())
            return inner if is_summand else self.braced(following, inner), end
        return inner, end

    def argument(self, place: int) -> tuple[list[Token], int]:
        """One token or group, after any accents."""
        start = place
        while self.kind(place) == "accent" and self.kind(place + 1) not in ("end", "end group"):
            place += 1
        end = self.partners[place] + 1 if self.is_group(place) else place + 1
        return self.between(start, end), end

    def group(self, place: int) -> list[Token]:
        inner, before = self.inside(place), self.kind(place - 1)
        is_operator = bool(inner) and inner[0].kind in (*BIG_OPERATORS, "function") and _is_scripted(inner)
        kinds = [token.kind for token in inner if token.kind not in ("accent", "group", "end group")]
        is_name = kinds in (["name"], ["word"]) and self.kind(self.partners[place] + 1) in ("_", "(")
        is_argument = before in _TAKE_ARGUMENTS or before == "]"
        if not is_argument and (is_operator or is_name):
            return inner
        is_needless = not inner and before not in _TAKE_ARGUMENTS
        if is_needless and self.kind(self.partners[place] + 1) in (*BIG_OPERATORS, *NAME_STARTS, "+", "-"):
            return []
        return self.braced(place, inner)

    def holds_differential(self, fraction: int) -> bool:
        r"""As in \int_1^n \frac{dx}{x}, where the fraction ends the integrand and has its only d."""
        close = self.partners.get(fraction + 1, 0)
        if not (self.is_group(fraction + 1) and self.is_group(close + 1)):
            return False
        start, end = self.before_factors(fraction), self.partners[close + 1] + 1
        if self.kind(start) != "int" or self.kind(end) not in ("end", "+", "-", *CLOSERS.values()):
            return False
        texts = [token.text for token in self.tokens[start:end]]
        d, variable = self.tokens[close - 2 : close]
        is_only = d.text == "d" and texts.count("d") == 1 and texts.count(variable.text) > 1
        is_factor = self.kind(close - 3) not in ("_", "^", "accent", "*", "/") and variable.kind == "name"
        return is_only and is_factor and self.before_factors(close - 1) == fraction + 1

    def before_factors(self, place: int) -> int:
        """The place of the sign, opener or integral after which the product at `place` starts."""
        while self.kind(place) not in ("int", "end", "+", "-", "group", *BRACKETS):
            place = self.openers.get(place, place) - 1
        return place

    def before_differential(self, fraction: int) -> tuple[list[Token], int]:
        close = self.partners[fraction + 1]
        above = self.between(fraction + 2, close - 2) or [_made("number", "1", self.tokens[fraction + 1])]
        below = self.braced(close + 1, self.inside(close + 1))
        whole = [self.tokens[fraction], *self.braced(fraction + 1, above), *below]
        return [*whole, *self.tokens[close - 2 : close]], self.partners[close + 1] + 1

    def takes_digit(self, place: int) -> bool:
        r"""As in \frac12 and \log_23, where TeX takes one digit."""
        if self.kind(place - 1) == "_" and self.tokens[place - 2][:2] == ("function", "log"):
            return self.tokens[place].text[0] != "1"
        return self.kind(place - 1) in ("frac", "binom")


def _made(kind: str, text: str, near: Token) -> Token:
    """A token that the source does not spell."""
    return Token(kind, text, near.end, near.end)


def _is_scripted(tokens: list[Token], marks: tuple[str, ...] = ("_", "^")) -> bool:
    """Whether only scripts follow the first token."""
    partners, place = partners_of(tokens), 1
    while place < len(tokens) and tokens[place].kind in marks:
        place = partners.get(place + 1, place + 1) + 1
    return place == len(tokens)


def _is_subscripted(tokens: list[Token]) -> bool:
    return len(tokens) > 2 and tokens[0].kind == "name" and _is_scripted(tokens, ("_",))


def _superscripts(script: list[Token]) -> list[list[Token]]:
    r"""As in w^{*\top} and x^{*2}, which are two."""
    if len(script) < 2:
        return [script]
    before, last = script[-2:]
    is_marked = before.kind in ("star", "prime", ")") or before.text in ("*", "ast")
    if last.kind == "top" and before.kind != "-" or last.text == "T" and is_marked and script[0].kind != "-":
        return [script[:-1], [last]]
    if script[0].kind in ("*", "star", "prime") and script[1].kind == "number":
        return [script[:1], script[1:]]
    return [script]
