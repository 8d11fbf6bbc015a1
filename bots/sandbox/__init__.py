"""Runs a stranger's bot in a process that can compute, read its own files, and do nothing else."""

from bots.sandbox.canaries import why_unavailable
from bots.sandbox.faults import BotFault, SandboxError

__all__ = ["BotFault", "SandboxError", "why_unavailable"]
