"""The 26 genes of `expert`. The six blocks are those of Mora et al.; the genes in them are ours."""

from .genes import Gene

GENOME = (
    Gene("close_distance", 60, 240, 140, "distance"),
    Gene("fight_distance", 240, 480, 320, "distance"),
    Gene("far_distance", 480, 1000, 700, "distance"),
    Gene("detour_distance", 0, 400, 240, "distance"),
    Gene("pistol_range", 50, 800, 400, "weapon-selection"),
    Gene("shotgun_range", 50, 800, 160, "weapon-selection"),
    Gene("chaingun_range", 50, 800, 380, "weapon-selection"),
    Gene("rocket_launcher_range", 50, 800, 350, "weapon-selection"),
    Gene("plasma_gun_range", 50, 800, 240, "weapon-selection"),
    Gene("pistol_priority", 1, 40, 15, "weapon-priority"),
    Gene("shotgun_priority", 20, 100, 75, "weapon-priority"),
    Gene("chaingun_priority", 20, 100, 70, "weapon-priority"),
    Gene("rocket_launcher_priority", 20, 100, 70, "weapon-priority"),
    Gene("plasma_gun_priority", 20, 100, 95, "weapon-priority"),
    Gene("offensive_health", 60, 160, 85, "profile"),
    Gene("defensive_health", 20, 60, 45, "profile"),
    Gene("standing_percent", 0, 60, 12, "profile"),
    Gene("trigger_slack", 2, 14, 6, "profile"),
    Gene("retreat_health", 0, 60, 25, "risk"),
    Gene("hunt_health", 0, 100, 45, "risk"),
    Gene("medikit_health", 20, 90, 70, "risk"),
    Gene("rocket_clearance", 100, 300, 170, "risk"),
    Gene("reaction_ms", 140, 400, 190, "time"),
    Gene("decision_ms", 200, 1500, 600, "time"),
    Gene("hunt_ms", 500, 6000, 3000, "time"),
    Gene("retreat_ms", 500, 5000, 2000, "time"),
)
