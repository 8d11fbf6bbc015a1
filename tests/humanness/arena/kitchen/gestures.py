"""A new cook makes one soup in the cramped room, beside a partner who stands still."""

KEYS = {"n": "ArrowUp", "s": "ArrowDown", "w": "ArrowLeft", "e": "ArrowRight", "u": "Space"}


def taps(letters):
    presses = [("key", KEYS[letter], down) for letter in letters for down in (True, False)]
    return [*presses, ("wait", 0.3 * (len(letters) + 1))]  # over twice what they take, for a busy machine


ONION, POT = taps("wu"), taps("enu")
GESTURES = [*taps("n"), *(ONION + POT) * 3, *taps("wsu"), *taps("nen"), ("wait", 3), *taps("usesu")]
