"""Each benchmark measures the product and its yardstick in one run."""
