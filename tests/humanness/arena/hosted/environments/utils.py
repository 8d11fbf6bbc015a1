"""Named as users name theirs."""

import numpy as np


def bar(position, size=(63, 41)):
    """A white column on black, of an odd size."""
    picture = np.zeros((size[1], size[0], 3), np.uint8)
    picture[:, int(position) % size[0]] = 255
    return picture
