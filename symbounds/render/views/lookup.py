"""Which view shows which result. The commands and `symbounds.display.Displayed` both ask here."""

from importlib import import_module
from typing import Any

from symbounds.render.documents.model import Block

# Types and views are named, not imported, so that showing a number does not load NumPy or the ledger.
_VIEWS = {
    "Enclosure": "values.enclosure_blocks",
    "Calculation": "values.calculation_blocks",
    "Sweep": "values.sweep_blocks",
    "Translation": "values.translation_blocks",
    "Claim": "verdicts.claim_blocks",
    "Verdict": "verdicts.verdict_blocks",
    "Sharpened": "verdicts.sharpened_blocks",
    "Optimum": "derivations.optimum_blocks",
    "Inverse": "derivations.inverse_blocks",
    "Rate": "derivations.rate_blocks",
    "Bound": "bounds.bound_blocks",
    "Evaluation": "bounds.evaluation_blocks",
    "Solution": "bounds.solution_blocks",
    "Improvement": "bounds.improvement_blocks",
    "ImprovedProof": "improved_proofs.improved_blocks",
    "Constants": "bounds.constants_blocks",
    "Spectrum": "spectra.spectrum_blocks",
    "Certification": "certifications.certification_blocks",
    "Audit": "audits.audit_blocks",
    "Finding": "findings.finding_blocks",
    "ManuscriptAudit": "manuscripts.manuscript_blocks",
    "LinkFinding": "links.link_blocks",
}


def blocks_of(result: object, **options: Any) -> list[Block]:
    """The result's view, which is given `options` as keywords."""
    view = next(_VIEWS[kind.__name__] for kind in type(result).__mro__ if kind.__name__ in _VIEWS)
    module, function = view.split(".")
    return list(getattr(import_module(f"{__package__}.{module}"), function)(result, **options))


def for_notebook(result: object, writer: str) -> str:
    """`writer` is "html" or "markdown"."""
    from symbounds.render.documents import html, markdown, math

    fragment = html.fragment if writer == "html" else markdown.fragment
    return fragment(math.in_one_notation(blocks_of(result)))
