"""Handing a set out, in the layouts that other ARC projects read."""

from arcgen.export.layouts import Export, write_set
from arcgen.export.sets import export

__all__ = ["Export", "export", "write_set"]
