"""The terminal view of the chain of constants."""

from symbounds.catalogue import Constants
from symbounds.render.terminal import emit, fields, text


def show_constants(result: Constants) -> None:
    emit(text(f"From {', '.join(f'{name} = {value}' for name, value in result.inputs.items())}", "bold"))
    links = [
        (label, f"{link.value._stated(link.formula)}\n{link.rounding}: {link.rounded}")
        for label, link in (("c_prime", result.c), ("a", result.a), ("threshold", result.threshold))
    ]
    fields([*links, ("note", result.note), ("ASSUMES", "\n".join(result.assumes))])
