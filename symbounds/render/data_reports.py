"""Spectra and the results of `certify` as documents."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbounds.render import certifications, spectra
from symbounds.render.documents.model import (
    Block,
    Bullets,
    Code,
    Document,
    Fields,
    Heading,
    Paragraph,
    Picture,
    Status,
    Strong,
    Table,
)
from symbounds.render.plots import data as data_plots

if TYPE_CHECKING:
    from symbounds.gram.spectrum import Spectrum
    from symbounds.learning.applicable import BoundRow
    from symbounds.learning.certify import Certification


def spectrum_blocks(spectrum: Spectrum, top: int | None = None) -> list[Block]:
    table = Table(spectra.HEADERS, spectra.cells(spectrum, top), right=["i"])
    return [Fields(spectra.facts(spectrum)), table, *map(Paragraph, spectrum.notes)]


def spectrum_document(spectrum: Spectrum, top: int | None = None) -> Document:
    picture = Picture(
        data_plots.spectrum_figure(spectrum), "The enclosures of the eigenvalues that may be above 0."
    )
    return Document(spectra.title(spectrum), [picture, *spectrum_blocks(spectrum, top)])


def certification_blocks(result: Certification) -> list[Block]:
    blocks: list[Block] = [Paragraph(Strong(certifications.conclusion(result)))]
    if result._trained.unseparated:
        blocks.append(Paragraph(result._trained.unseparated))
    blocks.append(Fields(certifications.facts(result)))
    for caption, is_error_bound in zip(certifications.captions(result), (True, False)):
        cells = certifications.cells(result, is_error_bound)
        rows = [(Code(name), value, Status(status), reason) for name, value, status, reason in cells]
        blocks += [Paragraph(Strong(caption)), Table(certifications.HEADERS, rows, right=["at most"])]
    blocks += [Paragraph(Strong("You must vouch that")), Bullets(result.assumes)]
    return blocks + [Paragraph(note) for note in certifications.caveats(result)]


def certification_document(result: Certification) -> Document:
    picture = Picture(
        data_plots.certification_figure(result), "The Gram spectrum, and the bounds side by side."
    )
    evaluated = [(Code(row.name), _inputs(row)) for row in result.bounds if row.inputs]
    blocks = [
        *certification_blocks(result),
        picture,
        Heading("Inputs of each bound"),
        Table(("bound", "inputs"), evaluated),
        Heading(spectra.title(result.spectrum)),
        *spectrum_blocks(result.spectrum, top=10),
    ]
    return Document("Certified bounds on the error of a classifier", blocks)


def _inputs(row: BoundRow) -> str:
    return ", ".join(
        "the spectrum" if name == "eigenvalues" else f"{name} = {value}" for name, value in row.inputs.items()
    )
