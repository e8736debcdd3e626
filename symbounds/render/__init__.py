"""Results as people read them: views make blocks, and the writers in `documents` set them."""
