"""The console's heavy work, which a worker does in a child process."""
