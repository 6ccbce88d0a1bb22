"""PDF form fields and embedded files. The fields draw nothing until used, so the page prints the same without them."""

from __future__ import annotations

from typing import Any

from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString, PDFZCompress

from nimblebuilder.builds.boxes import BoxMark
from nimblebuilder.sheet.layout.marks import Field

_TICK = (
    "0.1 g 8.3 5 m 8.3 6.8 6.8 8.3 5 8.3 c 3.2 8.3 1.7 6.8 1.7 5 c 1.7 3.2 3.2 1.7 5 1.7 c 6.8 1.7 8.3 3.2 8.3 5 c f"
)
_PRINTS, _MULTILINE = 4, 4096


class PdfForm:
    """reportlab's own fields bring unembedded fonts and several drawings each, so we write the dictionaries."""

    def __init__(self, canvas: Any) -> None:
        self._canvas, self._document = canvas, canvas._doc
        self._fields: list[Any] = []
        self.character = 1  # whose fields are being added
        self._looks = PDFDictionary({"N": PDFDictionary({"Yes": self._drawing(_TICK), "Off": self._drawing("")})})

    def _drawing(self, content: str) -> Any:
        keys = {"Type": PDFName("XObject"), "Subtype": PDFName("Form"), "BBox": PDFArray([0, 0, 10, 10])}
        return self._document.Reference(PDFStream(PDFDictionary(keys), content, filters=[]))

    def add(self, field: Field, page_height: float) -> None:
        """Add a form field to the present page."""
        top = page_height - field.y
        corners = " ".join(f"{n:.1f}" for n in (field.x, top - field.height, field.x + field.width, top))
        keys = {"Type": "/Annot", "Subtype": "/Widget", "F": _PRINTS, "Rect": f"[{corners}]"}
        keys |= {"T": f"(field{len(self._fields) + 1})", "TU": PDFString(field.name)}
        keys["TM"] = PDFString(BoxMark(self.character, len(self._fields) + 1, field.key, field.place).as_text())
        if field.kind == "tick":
            keys |= {"FT": "/Btn", "V": "/Off", "AS": "/Off", "AP": self._looks}
        else:
            many = field.kind == "lines"
            keys |= {
                "FT": "/Tx",
                "DA": f"(/Helv {10 if many else 0} Tf 0 g)",
                "Ff": _MULTILINE if many else 0,
                "Q": int(not many),
            }
        self._fields.append(self._document.Reference(PDFDictionary(keys)))
        self._canvas._annotationrefs.append(self._fields[-1])

    def finish(self) -> None:
        typing = PDFDictionary(
            {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Helvetica", "Encoding": "/WinAnsiEncoding"}
        )
        keys = {"Fields": PDFArray(self._fields), "DR": PDFDictionary({"Font": PDFDictionary({"Helv": typing})})}
        self._document.Catalog.AcroForm = PDFDictionary(keys)

    def embed(self, files: dict[str, bytes]) -> None:
        """JSON files, by names that are in order."""
        names = []
        for name, data in files.items():
            about = {
                "Type": "/EmbeddedFile",
                "Subtype": "/application#2Fjson",
                "Params": PDFDictionary({"Size": len(data)}),
            }
            stream = self._document.Reference(PDFStream(PDFDictionary(about), data, filters=[PDFZCompress]))
            spec = {
                "Type": "/Filespec",
                "F": PDFString(name),
                "UF": PDFString(name),
                "EF": PDFDictionary({"F": stream}),
            }
            spec["Desc"] = PDFString("The character, for Nimble Builder")
            names += [PDFString(name), self._document.Reference(PDFDictionary(spec))]
        self._document.Catalog.Names = PDFDictionary({"EmbeddedFiles": PDFDictionary({"Names": PDFArray(names)})})
