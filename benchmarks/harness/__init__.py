"""Real sites, servers and browsers on loopback, for benchmarks and end-to-end tests."""
