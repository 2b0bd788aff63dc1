"""Rules that run: their interface, the sandbox for model-written ones, and building tasks from them."""
