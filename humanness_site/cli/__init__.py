"""The `humanness` command. A verb imports its heavy libraries when it runs, so start-up stays quick."""
