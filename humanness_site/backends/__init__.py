"""The database, the queue, the storage and mail."""
