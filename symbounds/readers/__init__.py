"""Users' files and arrays, read exactly or refused. No mathematics."""
