"""Reading a claims file."""
