"""This package turns sheets, codices, tables and exports from bytes into models, and back."""
