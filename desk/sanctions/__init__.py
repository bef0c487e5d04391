"""What staff do to a player: bans, mutes and resetting a name."""
