"""The data that the shipped weights were fitted on, and the scripts that fit them. Not in the wheel."""
