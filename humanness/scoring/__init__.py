"""The statistics, as plain functions, in one folder for each question that they answer."""
