"""The bots of `towers-v1`. A trained build carries these files, so they import each other by relative name."""
