"""Leagues for programs and people: who has entered, who plays whom, and the standings."""
