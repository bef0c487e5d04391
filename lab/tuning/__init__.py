"""How the shipped weights are made. It needs numpy, which the service itself does not."""
