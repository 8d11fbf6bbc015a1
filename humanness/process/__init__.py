"""The one supervisor of child processes, the child that it starts, and the messages between them."""
