"""Evidence of farming and scouting, for staff to weigh. Nothing here acts on a player."""
