"""The forms for a study's settings, which are made from the declarations of its keys."""
