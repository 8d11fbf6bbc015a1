"""Playing a match in a supervised process, and turning its replay into video."""
