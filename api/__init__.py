"""The REST API: one module for each resource, with no models and no rules."""
