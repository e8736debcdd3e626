"""Sample Based Generalization Bounds (Williamson, Shawe-Taylor, Schölkopf and Smola, 1999)."""
