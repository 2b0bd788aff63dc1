"""What everything else stands on: grids, tasks, slots, errors, files and the terminal."""
