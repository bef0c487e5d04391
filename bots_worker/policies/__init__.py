"""How bots choose: pure functions from what a seat has seen to a command."""
