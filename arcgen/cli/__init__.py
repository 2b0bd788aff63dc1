"""Flags and closing messages. Only this package and the scripts know argparse."""
