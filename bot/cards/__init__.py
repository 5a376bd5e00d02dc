"""This package draws what people see, as plain data. Nothing here sends anything."""
