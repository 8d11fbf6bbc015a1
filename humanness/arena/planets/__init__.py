"""`planets-v1`: factions send fleets along lanes to take planets. After Bunting (2017)."""
