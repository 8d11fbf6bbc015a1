"""What a trainer refuses."""


class TrainingError(ValueError):
    """Bad input: too little data, or a checkpoint that does not fit. The message is for the user."""
