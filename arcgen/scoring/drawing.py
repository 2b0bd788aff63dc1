"""What the chart of one result and the figure of several share."""

import io
import warnings

from matplotlib import rc_context
from matplotlib.figure import Figure

from arcgen.core.terminal import printable
from arcgen.scoring.folder import MAKER

INK, FAINT, GRID = "#1d2733", "#5b6776", "#e9ecf0"

_METADATA = {"png": {"Software": MAKER}, "pdf": {"Creator": MAKER, "CreationDate": None}}


def rendered(figure: Figure, kind: str) -> bytes:
    picture = io.BytesIO()
    # Publishers refuse the Type 3 fonts that a PDF would have by default.
    with warnings.catch_warnings(), rc_context({"pdf.fonttype": 42}):
        # A solver's name may be in any script.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(picture, format=kind, metadata=_METADATA[kind])
    return picture.getvalue()


def shortened(name: str, length: int) -> str:
    """On one line. The middle goes, since names often differ only at their ends."""
    text = " ".join(printable(name).split())
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"
