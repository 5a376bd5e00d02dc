"""This package has one function for each thing that a person does. Each runs inside one transaction."""
