"""Videos from any game, made into clips that differ in nothing but their pictures."""
