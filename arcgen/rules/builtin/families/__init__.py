"""The families of rules, by mechanic. Every Family subclass defined here joins the catalogue."""
