"""What the authors that call a model share: briefs, filters for repeats, and the loop for difficulty."""
