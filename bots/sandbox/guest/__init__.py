"""What runs in a bot's own process.

There it is imported as the top-level package `guest`, and then forgotten, so that a build may use any module name
of ours. Hence the relative imports, and nothing but the standard library.
"""
