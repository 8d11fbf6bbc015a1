"""The functions that `import humanness` offers, and what they return. The command calls the same ones."""
