"""How large a study must be, and where its next votes do most good."""
