"""The benchmark and the fault run. Each drives a real stack of its own, on loopback."""
