"""A whole campaign as JSON: gzipped when it would be too large to attach, and in numbered parts when even that is."""
