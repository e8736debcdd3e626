"""This project's own bounds."""
