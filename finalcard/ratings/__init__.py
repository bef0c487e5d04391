"""Ratings: how well each player does against strangers, in each pool."""
