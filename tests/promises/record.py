"""Records what a release promises: its interface, and a sample of each kind of file that it writes.

    python tests/promises/record.py

Run it once for each release, with that release installed. It makes a folder here, named for the version,
which is never edited afterwards. A promise is one line of text, so a later version keeps its promises when
its own lines include the recorded ones.
"""

import inspect
import io
import json
import shlex
import shutil
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import symbounds as sb
from symbounds.cli import main
from symbounds.cli.commands import COMMANDS
from symbounds.ledger import claim_tests

HERE = Path(__file__).resolve().parent
PROTOCOLS = {"__bool__", "__contains__", "__float__", "__getitem__", "__iter__", "__len__", "_repr_html_"}
MARGIN = "gamma=0.1 delta=0.05 eigenvalues=0.6*m,0.4*m"
# Each command, with each of its outcomes. They run in order, in a copy of inputs/.
COMMAND_LINES = [
    'check "ln(1+x) <= x" --given "x > -1" --explain --certificate proof.json',
    'check "n^2 <= 2^n" --given "n >= 1" --int n',
    'check "n^2 <= 2^n" --given "n >= 4" --int n --timeout 1e-9',
    'check "1 +"',
    "verify proof.json",
    'verify proof.json --claim "x <= 1"',
    'sharpen "2*x <= c + x^2" --constant c --digits 2 --explain',
    "eval 2*ln(c) c=1.86",
    "eval 1/x x=0",
    "eval wsss99.thm4.4 m=10^6 U=10 delta=0.05",
    "eval wsss99.thm4.4 m=100 U=10 delta=0.05",
    "eval wsss99.thm4.4 m=10 U=200 delta=0.05 --as-printed",
    "eval wsss99.thm4.4 m=10^5..10^6 U=10 delta=0.05 --points 2",
    f"eval wsss99.thm5.2 m=10^6 {MARGIN}",
    r"latex '\frac{\alpha(U, \delta)}{\sigma_{k+1}}'",
    "bounds",
    "bounds wsss99.thm4.4",
    "constants",
    "solve test-set --for n --target 0.01 k=0 delta=0.05",
    f"improve wsss99.thm5.2 m=10^6 {MARGIN} --digits 6",
    "spectrum points.csv --label y --top 2",
    "certify points.csv --label y --test fresh.csv --save model.json",
    "predict model.json fresh.csv",
    "init new.toml",
    "audit paper.toml --jobs 1 --explain",
    "audit mistaken.toml --jobs 1",
    "audit ep99 --only factor-5",
]
WRITERS = [
    'check "ln(1+x) <= x" --given "x > -1" --certificate proof.json',
    'check "n^2 <= 2^n" --given "n >= 1" --int n --certificate counterexample.json',
    # Variables may bear the names that later versions give to functions.
    'check "gamma*(1 - gamma) + beta <= 1 + Gamma + zeta^2" --given "beta <= Gamma" --certificate names.json',
    'sharpen "ln(x) <= c*x" --constant c --given "x > 0" --digits 3 --certificate sharpened.json',
    "audit paper.toml --jobs 1",
    "certify points.csv --label y --save linear.json",
    "certify points.csv --label y --kernel poly --degree 2 --coef0 1 --save poly.json",
    "certify points.csv --label y --kernel rbf --kernel-gamma 1/3 --save rbf.json",
    "certify gram.csv --label y --kernel precomputed --save precomputed.json",
]
READERS = [
    *[f"verify {name}.json" for name in ("proof", "counterexample", "names", "sharpened")],
    *[f"predict {kernel}.json fresh.csv" for kernel in ("linear", "poly", "rbf")],
    "predict precomputed.json gram.csv",
]


def run(line):
    """The exit code of a command line, and its JSON if it gives any."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
        code = main([*shlex.split(line), "--json"])
    return code, json.loads(output.getvalue() or "null")


def parameters(name, function):
    listed = [p for p in inspect.signature(function).parameters.values() if not p.name.startswith("_")]
    required = []
    for place, p in enumerate(p for p in listed if p.name != "self"):
        if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
            yield f"{name} takes {p.kind.description} arguments"
            continue
        if p.kind != p.KEYWORD_ONLY:
            yield f"{name} takes {p.name} at place {place}"
        if p.kind != p.POSITIONAL_ONLY:
            yield f"{name} takes {p.name} by name"
        if p.default is p.empty:
            required.append(p.name)
        else:
            yield f"{name} defaults to {p.name}={p.default!r}"
    yield f"{name} requires ({', '.join(required)})"


def attributes(name, thing):
    for attribute in dir(thing):
        if not attribute.startswith("_") or attribute in PROTOCOLS:
            yield f"{name} has {attribute}"
            if attribute not in PROTOCOLS and is_our_method(inspect.getattr_static(thing, attribute, None)):
                yield from parameters(f"{name}.{attribute}", getattr(thing, attribute))


def is_our_method(thing):
    function = getattr(thing, "__func__", thing)  # inside a static method or a class method
    return inspect.isfunction(function) and function.__module__.startswith("symbounds")


def keys(name, value):
    """Each path into a JSON value, with the type at its end. A status is promised by its value."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys(f"{name}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from keys(f"{name}[]", inner)
    elif value is not None:
        yield f"{name} is {value if name.endswith('.status') else type(value).__name__}"
    yield f"{name} is there"


def names():
    yield from parameters("ledger.claim_tests", claim_tests)
    for name in sb.__all__:
        thing = getattr(sb, name)
        yield f"symbounds has {name}"
        if name == "InputError":
            yield from (f"InputError is a {base.__name__}" for base in thing.__mro__)
        else:
            yield from parameters(name, thing)
            yield from attributes(name, thing)


def results():
    """What an instance of each type offers, including the types that are reached only through a result."""
    theorem, given = sb.bound("wsss99.thm4.4"), {"U": 10, "delta": 0.05}
    margin = {"m": 10**6, "gamma": 0.1, "delta": 0.05, "eigenvalues": [600_000, 400_000], "digits": 6}
    verdict, evaluation = sb.prove("x^2 >= 0"), theorem.evaluate(m=10**6, **given)
    improvement = sb.bound("wsss99.thm5.2").improve(**margin)
    certification = sb.certify([[1, 2], [-2, -1]] * 50, [1, -1] * 50)
    audit = sb.audit("ep99", only=["factor-5"])
    instances = {
        "Claim": sb.Claim("x^2 >= 0"),
        "Verdict": verdict,
        "Certificate": verdict.certificate,
        "Sharpened": sb.sharpen("2*x <= c + x^2", constant="c", digits=2),
        "Enclosure": sb.enclose("ln(2)"),
        "Bound": theorem,
        "Evaluation": evaluation,
        "Evaluation.checks[0]": evaluation.checks[0],
        "Solution": sb.bound("test-set").solve("n", target=0.01, k=0, delta=0.05),
        "Improvement": improvement,
        "Improvement.steps[0]": improvement.steps[0],
        "Constants": sb.constants(),
        "Constants.a": sb.constants().a,
        "Spectrum": certification.spectrum,
        "Certification": certification,
        "BoundRow": certification.bounds[0],
        "Classifier": certification.classifier,
        "Audit": audit,
        "Finding": audit["factor-5"],
        "Finding.erratum": audit["factor-5"].erratum,
        "Finding.sharpest": sb.audit("paper.toml", jobs=1)["width-suffices"].sharpest,
    }
    for name, instance in instances.items():
        yield from attributes(name, instance)
        if hasattr(instance, "to_json"):
            yield from keys(f"{name}.to_json()", instance.to_json())


def flags():
    for name in COMMANDS:
        options = [p for p in import_module(f"symbounds.cli.{name}").command.params if p.opts[0][0] == "-"]
        yield f"{name} requires ({', '.join(sorted(p.opts[0] for p in options if p.required))})"
        for option in options:
            for flag in option.opts + option.secondary_opts:
                yield f"{name} {flag} takes {'no value' if option.is_flag else 'a value'}"
                if option.multiple:
                    yield f"{name} {flag} may be repeated"
                yield from (f"{name} {flag} takes {choice}" for choice in getattr(option.type, "choices", ()))


def commands():
    for line in COMMAND_LINES:
        code, answer = run(line)
        status = answer.get("status") if answer else None
        yield f"{line} exits with {code}" + (f" as {status}" if status else "")
        if answer:
            yield from keys(f"{line.split()[0]} --json ", answer)


def catalogue():
    for entry in run("bounds")[1]["bounds"]:
        yield f"{entry['name']} is a bound"
        yield from (f"{entry['name']} takes {name}" for name in sb.bound(entry["name"]).inputs)


def ledgers():
    for claim in sb.audit("wsss99", "ep99", "improved").to_json()["claims"]:
        yield f"{claim['paper']}:{claim['id']} is {claim['status']}"


INTERFACE = {part.__name__: part for part in (names, results, flags, commands, catalogue, ledgers)}


def offered(part):
    """The lines of one part of the interface, as the installed version has them."""
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(HERE / "inputs", scratch, dirs_exist_ok=True)
        return set(INTERFACE[part]())


def reading(line):
    """What a command makes of a stored file."""
    code, answer = run(line)
    kept = ("status", "statement", "witness", "predictions", "errors")
    return {"exit code": code, **{key: answer[key] for key in kept if key in (answer or ())}}


def findings(audit):
    """What an audit makes of a stored claims file."""
    return {
        claim["id"]: {
            **{key: claim[key] for key in ("status", "statement", "witness")},
            "bracket": claim["sharpest"]
            and [claim["sharpest"]["proved_at"], claim["sharpest"]["refuted_at"]],
        }
        for claim in audit.to_json()["claims"]
    }


def record(folder):
    shutil.copytree(HERE / "inputs", folder / "files")  # fails if this release is already on record
    for part in INTERFACE:
        (folder / f"{part}.txt").write_text("".join(f"{line}\n" for line in sorted(offered(part))), "utf-8")
    with chdir(folder / "files"):
        for line in WRITERS:
            assert run(line)[0] in (0, 1), line
        read = {
            "commands": {line: reading(line) for line in READERS},
            "audit": findings(sb.audit("paper.toml")),
        }
    (folder / "readings.json").write_text(json.dumps(read, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    record(HERE / version("symbounds"))
