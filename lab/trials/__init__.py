"""Trials on bots of known strength, which give the figures in the docs."""
