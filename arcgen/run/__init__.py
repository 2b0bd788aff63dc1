"""A run: its settings, its state, the loop that fills it and the files that it writes."""
