"""The one reader of tables: file formats, headers, and what survey tools do to them."""
