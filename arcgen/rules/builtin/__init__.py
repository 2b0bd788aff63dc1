"""The built-in rules: families, the parts they are made of, and recipes."""
