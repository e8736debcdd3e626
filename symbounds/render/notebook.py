"""Results as Jupyter shows them. `symbounds.display.Displayed` calls in here."""

from collections.abc import Sequence
from importlib import import_module

from symbounds.render.documents import html, markdown
from symbounds.render.documents.math import in_one_notation
from symbounds.render.documents.model import Block

# By name, so that showing a number does not load the catalogue or the data package.
_VIEWS = {
    "Enclosure": "documents.math.enclosure_blocks",
    "Claim": "verdict_blocks.claim_blocks",
    "Verdict": "verdict_blocks.verdict_blocks",
    "Sharpened": "verdict_blocks.sharpened_blocks",
    "Bound": "catalogue_blocks.bound_blocks",
    "Evaluation": "catalogue_blocks.evaluation_blocks",
    "Solution": "catalogue_blocks.solution_blocks",
    "Improvement": "catalogue_blocks.improvement_blocks",
    "Constants": "catalogue_blocks.constants_blocks",
    "Spectrum": "data_reports.spectrum_blocks",
    "Certification": "data_reports.certification_blocks",
    "Audit": "audit_report.audit_blocks",
    "Finding": "finding_blocks.finding_blocks",
}


def as_html(result: object) -> str:
    return html.fragment(_blocks(result))


def as_markdown(result: object) -> str:
    return markdown.fragment(_blocks(result))


def _blocks(result: object) -> Sequence[Block]:
    view = next(_VIEWS[kind.__name__] for kind in type(result).__mro__ if kind.__name__ in _VIEWS)
    module, _, function = view.rpartition(".")
    return in_one_notation(getattr(import_module(f"symbounds.render.{module}"), function)(result))
