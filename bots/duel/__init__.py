"""Bots for `duel-v1`. They use the public interface alone, and nothing of ours outside this folder."""
