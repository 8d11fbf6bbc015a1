"""Whose fault it is when a bot's process gives no answer."""


class SandboxError(Exception):
    """Ours, or the machine's. It never counts against the bot, and holds no text of the bot's."""


class BotFault(Exception):
    """The bot's. `kind` is in our words alone; `detail` may quote the bot."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(kind)
        self.kind = kind
        self.detail = detail
