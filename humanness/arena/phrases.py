"""Marks a game's words for `makemessages`. The site translates them where it shows them."""


def gettext_noop(text: str) -> str:
    return text
