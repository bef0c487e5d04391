"""The admins' desk: cases, sanctions, evidence of cheating and the second factor."""
