"""Keeps out what the oldest browsers of docs/operators/requirements.md lack.

No browser here is old enough to trip on it.
One piece of unknown syntax stops a whole script, even in a function that is never called.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# A pattern, and a use that it must find. A newer method may still be called as `method?.()`.
TOO_NEW = {
    ".js": [
        (r"\(\?<[=!]", "/(?<!x)y/"),
        (r"\(\?-?[ims]+(-[ims]+)?:", "/(?i:x)/"),
        (r"\S/[dgimsy]*v[dgimsy]*(?=\.(test|exec)\b|[,);])", "/[a--b]/gv.test(x)"),
        (r"\bstatic\s*\{", "class A { static { go(); } }"),
        (r"""["']\s+(with|assert)\s*\{""", 'import a from "./a.json" with { type: "json" };'),
        (r"^\s*(await )?using \w+ =", "using file = open();"),
        (r"^\s*@\w+", "@bound"),
        (
            r"\.(toSorted|toReversed|toSpliced|groupBy|fromAsync|withResolvers|isWellFormed)\(",
            "list.toSorted()",
        ),
        (r"\.(union|intersection|difference|isSubsetOf|isSupersetOf|isDisjointFrom)\(", "a.union(b)"),
        (r"\.(requestSubmit|checkVisibility|(show|hide|toggle)Popover|roundRect)\(", "form.requestSubmit()"),
        (r"\.(requestVideoFrameCallback|startViewTransition)\(", "video.requestVideoFrameCallback(draw)"),
        (r"\b(AbortSignal\.(timeout|any)|URL\.(canParse|parse)|Promise\.try)\(", "AbortSignal.timeout(5)"),
        (r"\b(OffscreenCanvas|requestIdleCallback)\(", "new OffscreenCanvas(1, 1)"),
    ],
    ".css": [
        (r"&", "a { &:hover { color: red } }"),
        (r"@(container|scope|property|starting-style)\b", "@container (min-width: 9rem) {}"),
        (r"@media[^{]*[<>]", "@media (width < 30rem) {}"),
        (r"\b(color-mix|light-dark|oklch|oklab)\(", "color: light-dark(red, blue)"),
        (r"\bsubgrid\b", "grid-template-rows: subgrid"),
        (r"\d(cq[whib]|r?lh)\b", "height: 2lh"),
    ],
}
FILES = sorted(path for suffix in TOO_NEW for path in ROOT.glob(f"[a-z]*/static/**/*{suffix}"))


def too_new(text, suffix):
    code = re.sub(r"/\*.*?\*/|(^|\s)//[^\n]*", "", text, flags=re.S)
    return [found[0] for pattern, _ in TOO_NEW[suffix] for found in re.finditer(pattern, code, re.M)]


def test_each_use_is_found():
    assert {"judge.js", "play.js", "site.css"} <= {path.name for path in FILES}
    assert [use for suffix in TOO_NEW for _, use in TOO_NEW[suffix] if not too_new(use, suffix)] == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_nothing_is_too_new(path):
    assert too_new(path.read_text(), path.suffix) == []
