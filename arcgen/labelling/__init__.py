"""Asking a model to label, rate or describe tasks."""
