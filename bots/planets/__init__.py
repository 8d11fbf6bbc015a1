"""The built-in bots of `planets-v1`: a control, and five after Bunting (2017)."""
