"""The keys that a game folder may bind, by their `KeyboardEvent.code`."""

from difflib import get_close_matches
from string import ascii_uppercase, digits

_MARKS = "Comma Period Slash Semicolon Quote BracketLeft BracketRight Backslash Minus Equal Backquote"
LABELS = {
    **{"ArrowLeft": "←", "ArrowRight": "→", "ArrowUp": "↑", "ArrowDown": "↓"},
    **{f"Key{letter}": letter for letter in ascii_uppercase},
    **{f"Digit{digit}": digit for digit in digits},
    **{f"Numpad{digit}": f"Num {digit}" for digit in digits},
    **dict(zip(_MARKS.split(), ",./;'[]\\-=`", strict=True)),
    **{f"{key}{side}": f"{side} {key}" for key in ("Shift", "Control", "Alt") for side in ("Left", "Right")},
    **{key: key for key in ("Space", "Backspace", "Insert", "Delete", "Home", "End", "PageUp", "PageDown")},
}
# A code in any capitals, or what is printed on the key.
_NAMES = {label.lower(): code for code, label in LABELS.items()} | {code.lower(): code for code in LABELS}
_NAMES |= {way.lower(): f"Arrow{way}" for way in ("Left", "Right", "Up", "Down")}
_PAGES_OWN = ("enter", "escape", "tab")


def chord(text: str) -> tuple[str, ...]:
    """The codes in "ArrowUp+Space". Raises ValueError."""
    codes = []
    for name in (part.strip() for part in text.split("+")):
        if name.lower() in _PAGES_OWN:
            raise ValueError(f"the play page needs {name} for itself. Choose another key")
        if name.lower() not in _NAMES:
            near = get_close_matches(name.lower(), _NAMES, n=1, cutoff=0.4)
            hint = f"Did you mean {_NAMES[near[0]]}?" if near else "Such codes are ArrowUp, KeyW and Space."
            raise ValueError(f"{name!r} is not a KeyboardEvent code that a game can use. {hint}")
        codes.append(_NAMES[name.lower()])
    return tuple(dict.fromkeys(codes))


def label(codes: tuple[str, ...]) -> str:
    return " + ".join(LABELS[code] for code in codes)
