"""Results for people to read: the HTML report, figures, tables and terminal text."""
