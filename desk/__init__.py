"""The audit desk: disputes, the evidence for them, and rulings."""
