"""Characters, their attributes and their gear."""
