"""The REST API: a folder for each resource, with no models and no rules."""
