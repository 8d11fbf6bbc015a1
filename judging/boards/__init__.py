"""The tables and headlines of forced choices and ratings, and the marks that they share with scores."""
