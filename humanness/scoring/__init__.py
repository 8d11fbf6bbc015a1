"""Reading tables, and statistics as plain functions over them."""
