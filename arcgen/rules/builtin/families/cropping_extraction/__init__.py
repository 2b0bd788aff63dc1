"""A part of the input is picked and cut out."""
