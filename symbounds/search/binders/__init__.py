"""The search for proofs about binders, vectors and unknown functions, built on the scalar prover."""
