"""Public recordings of people, and how they are fetched."""
