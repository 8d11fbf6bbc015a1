"""Humanness: does this game bot pass for a person?"""
