"""Handing a set out, in the layouts that other ARC projects read."""

from arcgen.export.layouts import Export, write_set

__all__ = ["Export", "write_set"]
