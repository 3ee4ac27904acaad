"""A module a game, each with a `DRAWING` for the terminal."""
