"""Talking to an OpenAI-compatible server. Import from the submodules, so that `--help` stays quick."""
