"""From the files of a LaTeX document to its displays and comments, each with its place. No mathematics."""
