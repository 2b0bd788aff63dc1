"""Comparing results, from their folders to the written table and figure."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.storage import read_bytes, read_json, write_file, write_json
from arcgen.core.validation import validated
from arcgen.scoring.comparison.field import Comparison, read_comparison
from arcgen.scoring.comparison.tables import latex, markdown, spreadsheet
from arcgen.scoring.folder import check_place

FILES = tuple(f"comparison.{suffix}" for suffix in ("md", "csv", "tex", "pdf", "png"))
# The hashes of what was written, so that a table which the user has edited is never replaced.
_MANIFEST = ".arcgen-comparison"


def compare(results: Sequence[str | Path] | str | Path, out: str | Path) -> Comparison:
    """Write a table (.md, .csv, .tex) and a figure (.pdf, .png) of these results to the folder `out`.

    Each result is a scores.json, its folder, or a run, which stands for every solver in its scores/.
    """
    from arcgen.scoring.comparison.figure import comparison_figure

    folder = Path(out)
    comparison = read_comparison([results] if isinstance(results, str | Path) else results)
    check_place(folder)
    earlier = _earlier_hashes(folder)
    tables = {"md": markdown(comparison), "csv": spreadsheet(comparison), "tex": latex(comparison)}
    by_suffix = {suffix: text.encode() for suffix, text in tables.items()} | comparison_figure(comparison)
    files = {name: by_suffix[name.rpartition(".")[2]] for name in FILES}
    # Both are listed first, so that after an interruption every file is still known as ours.
    write_json(folder / _MANIFEST, [*earlier, *map(_hash, files.values())])
    for name, content in files.items():
        write_file(folder / name, content)
    return comparison


def _earlier_hashes(folder: Path) -> list[str]:
    manifest = folder / _MANIFEST
    ours = validated(list[str], read_json(manifest), str(manifest)) if manifest.exists() else []
    found = {path: _hash(read_bytes(path)) for name in FILES if (path := folder / name).exists()}
    if foreign := [path for path, digest in found.items() if digest not in ours]:
        raise InputError(
            f"{foreign[0]} is not as a comparison wrote it, and would be replaced; "
            "move it or choose another --out"
        )
    return list(found.values())


def _hash(content: bytes) -> str:
    return sha256(content).hexdigest()
