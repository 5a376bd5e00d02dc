"""One function for each thing that a person does. Each runs inside one transaction."""
