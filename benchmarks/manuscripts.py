"""The audit of a manuscript with 1,000 links that are not marked, beside importing SymPy."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from measure import machine, report, run_python

import symbounds as sb

LINKS = 1000
# Comments, and a link. The number makes each statement new, so that no two share a search.
KINDS = (
    ("", r"(a + N b)^2 = a^2 + 2 \cdot N a b + N^2 b^2"),  # proved at once
    ("given x >= 0", r"\ln(1 + N x) \le N x"),  # proved by a search
    ("", r"\sqrt{v + N w} \le \sqrt{v} + \sqrt{N w}"),  # conditional
    ("", r"R \le \frac{D^2}{2\eta} + N \eta T"),  # rests on the prose
    ("", r"\lambda \sigma = \frac{N t}{\sigma} + \lambda"),  # false under every condition
    ("given $0 < x < 1$", r"x^x + (1 - x)^{x^2} \le 2 + \frac{\sin x}{N} - x^{N}(1 - x)^{N}"),  # hard
    ("vectors x, y", r"\|x + N y\|^2 \le 2\|x\|^2 + 2 \cdot N^2 \|y\|^2"),
    ("random X, Y", r"\mathbb{E}[N X Y] = N \mathbb{E}[X] \mathbb{E}[Y]"),
    ("functions a; integers n", r"\sum_{i=1}^{n} a_i^2 \le N \Bigl(\sum_{i=1}^{n} a_i\Bigr)^2"),
    ("", r"\sup_{f \in F} |f(z)| + \epsilon \le N \sup_{f \in F} |f(z)| + \epsilon"),  # an unknown part
)


def manuscript(links: int) -> str:
    proofs = []
    for number in range(links):
        comments, link = KINDS[number % len(KINDS)]
        comment = f"% symbounds: {comments}\n" if comments else ""
        display = link.replace("N", str(number + 2))
        proofs.append(f"\\begin{{proof}}\n{comment}Then\n\\[ {display} \\]\n\\end{{proof}}\n")
    return "\\documentclass{article}\n\\begin{document}\n" + "\n".join(proofs) + "\\end{document}\n"


def two_runs(path: Path) -> list[bool]:
    path.write_text(manuscript(LINKS))
    sympy = [run_python("-c", "import sympy")]
    first = run_python("-m", "symbounds", "audit", str(path))
    sympy.append(run_python("-c", "import sympy"))
    path.write_text("% Every line has moved.\n" + path.read_text())
    second = run_python("-m", "symbounds", "audit", str(path))
    unit = min(run.seconds for run in [*sympy, run_python("-c", "import sympy")])
    if first.exit_code or second.exit_code:
        sys.exit("The audit failed.")
    later = sb.audit(path)
    print(dict(Counter(link.status for link in later)))
    return [
        report(
            f"first run ({first.seconds:.0f} s), against importing SymPy", first.seconds / unit, at_most=300
        ),
        report(f"second run ({second.seconds:.1f} s), likewise", second.seconds / unit, at_most=30),
        report(
            "memory of the largest process", max(first.megabytes, second.megabytes), at_most=1000, unit="MB"
        ),
        report("searches in a later run", sum(link.searched for link in later), at_most=0, unit="links"),
    ]


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if all(two_runs(Path(scratch, "paper.tex"))) else 1)
