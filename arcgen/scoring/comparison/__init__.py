"""Several solvers' results on one set, as a table and a figure for a paper."""
