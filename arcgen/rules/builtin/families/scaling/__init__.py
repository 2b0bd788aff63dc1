"""Something is enlarged, shrunk or stretched."""
