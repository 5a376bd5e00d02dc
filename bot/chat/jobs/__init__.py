"""Work that takes long, or comes round again."""
