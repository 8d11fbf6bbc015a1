"""What the statistics cost, and whether they keep their promises on simulated crowds."""
