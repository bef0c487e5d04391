"""The benchmark. It drives a real stack of its own, on loopback."""
