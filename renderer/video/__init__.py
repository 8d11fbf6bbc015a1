"""From frames to a clip: where it is cut, how views are put together, and its encoding."""
