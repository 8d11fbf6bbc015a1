"""How survey tools and people lay tables out, and the account of how one was read."""
