"""Series and integrals: their convergence, values and digits, all derived by the kernel's rules."""
