"""A build: a bot's folder or zip, checked and put into one normal form. Nothing here runs the bot."""

from bots.builds.build import Build, read_build, unpack_upload
from bots.builds.contents import MAX_UPLOAD_BYTES, BuildError

__all__ = ["MAX_UPLOAD_BYTES", "Build", "BuildError", "read_build", "unpack_upload"]
