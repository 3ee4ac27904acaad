"""Things to look at, keep and print: the pictures, the storybook and the printable cards."""
