"""`kitchen-v1`: two cooks make onion soup together."""
