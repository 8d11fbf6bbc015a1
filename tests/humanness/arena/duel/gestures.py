"""What a new player does in the practice round. Each game has such a file, for the contract and browser tests.

A gesture is ("key", CODE, DOWN), ("point", X, Y), ("look", DEGREES) or ("wait", SECONDS).
"""

GESTURES = [
    gesture
    for code in ("ArrowLeft", "KeyW", "KeyA", "Space", "Digit2")
    for gesture in (("key", code, True), ("wait", 0.2), ("key", code, False))
]
