"""Validate: run the gates and checks, then the project's own CI."""
