"""The gates' checks, run on a finished set from any source."""

from arcgen.audit.findings import FAULT, NOTE, Audit, Finding
from arcgen.audit.sets import audit

__all__ = ["FAULT", "NOTE", "Audit", "Finding", "audit"]
