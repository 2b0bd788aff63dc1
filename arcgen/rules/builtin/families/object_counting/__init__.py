"""The output shows how many there are of something."""
