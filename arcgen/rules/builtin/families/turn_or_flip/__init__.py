"""Ideas that make one family when things are turned and another when they are mirrored."""
