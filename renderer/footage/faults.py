"""Why a file cannot become a clip."""


class Unusable(Exception):
    """The message is for the user, and follows the row and the name of the file."""
