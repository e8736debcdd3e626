"""Smooth integrals at 50 digits: the CPU time of `enclose` over that of `mpmath.quad`, both warmed up."""

import time
from functools import partial

import mpmath

import symbounds as sb

DIGITS = 50
INTEGRANDS = {
    "exp(-x^2)/(1 + x^2)": lambda x: mpmath.exp(-x * x) / (1 + x * x),
    "sqrt(1 + x)*cos(x)": lambda x: mpmath.sqrt(1 + x) * mpmath.cos(x),
    "ln(2 + sin(x))": lambda x: mpmath.ln(2 + mpmath.sin(x)),
}


def seconds(integrate):
    integrate(2)
    start = time.process_time()
    for end in range(3, 6):
        integrate(end)
    return time.process_time() - start


def certified(body, end):
    return sb.enclose(f"integral({body}, x, 0, {end})", digits=DIGITS)


def estimated(function, end):
    with mpmath.workdps(DIGITS):
        return mpmath.quad(function, [0, end])


if __name__ == "__main__":
    for body, function in INTEGRANDS.items():
        print(f"{seconds(partial(certified, body)) / seconds(partial(estimated, function)):.2f}  {body}")
