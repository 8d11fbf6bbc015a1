"""The site and the command: all that spans the Django apps. It has no tables of its own."""
