"""Sheets, codices, tables and exports, from bytes to models and back."""
