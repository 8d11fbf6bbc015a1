"""Questionnaires: their forms and the responses given."""
