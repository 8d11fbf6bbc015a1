"""Running a site: its logs, metrics, health, backups and restores."""
