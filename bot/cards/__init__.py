"""What people see, as plain data. Nothing here sends anything."""
