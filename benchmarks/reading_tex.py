"""How reading a manuscript grows with its length, and how soon a recursive macro is stopped.

Manuscripts named on the command line are read too, and their displays and links counted.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measure import machine, report

from symbounds.tex.read import read_document

PREAMBLE = r"""\documentclass{article}
\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}
\newcommand{\radius}[2][\delta]{\sqrt{\frac{\log(1/#1)}{2#2}}}
\newcommand{\rows}[1]{\begin{align}#1\end{align}}
\begin{document}
"""
PAGE = r"""\section{A step}
\begin{lemma}
% symbounds: integers n; given $0 < \delta < 1$
For every $n \ge 1$, the radius $\radius{n}$ is at most {\em twice} that of $4n$ samples.
\end{lemma}
\begin{proof}
% symbounds: check
\rows{
  \norm{x + y}^2 &= \norm{x}^2 + 2\langle x, y \rangle \\
    &\quad + \norm{y}^2 && \text{(expanding)} \\
    &\le \bigl(\norm{x} + \norm{y}\bigr)^2 \label{eq:square}
}
Hence \[ \radius[\delta^4]{n} = 2\radius{n} \quad \text{for all } n \ge 1. \]
\end{proof}
"""
ROW = r"&\le \radius{n} + \norm{x} \quad \text{for } n > 1 \\" + "\n"
# Each makes the body of a document of the given size.
SHAPES: dict[str, Callable[[int], str]] = {
    "pages": lambda size: PAGE * size,
    "rows of one display": lambda size: "\\begin{align}\nx\n" + ROW * 5 * size + "\\end{align}\n",
    "displays on one line": lambda size: r"\[ \radius{n} \le \norm{x} \] " * 5 * size,
    "unclosed braces": lambda size: "\\[ \\norm{x \\le 1 \\]\n\n" * 10 * size,
}
SMALL = 40


def seconds(folder: Path, *bodies: str) -> list[float]:
    """The least CPU time for each. They take turns, so that a busy machine slows all alike."""
    best = [float("inf")] * len(bodies)
    for _ in range(3):
        for place, body in enumerate(bodies):
            (folder / "paper.tex").write_text(PREAMBLE + body + "\\end{document}\n")
            start = time.process_time()
            read_document(folder / "paper.tex")
            best[place] = min(best[place], time.process_time() - start)
    return best


def main() -> int:
    print(machine())
    met = []
    with tempfile.TemporaryDirectory() as name:
        for shape, body in SHAPES.items():
            small, large = seconds(Path(name), body(SMALL), body(10 * SMALL))
            met.append(report(f"ten times the {shape} ({large:.2f} s)", large / small, at_most=12))
        pages, doubling = seconds(Path(name), PAGE * SMALL, r"\def\f#1{\f{#1#1}}" + r"\f x" * 100)
        met.append(report(f"a macro that doubles itself, against {SMALL} pages", doubling / pages, at_most=2))
    for path in sys.argv[1:]:
        document = read_document(path)
        split = sum(not link.unread for link in document.links)
        print(f"{path}: {len(document.displays)} displays, {len(document.links)} links, {split} clear")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
