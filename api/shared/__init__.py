"""The steps of a request, and the fields and shapes that several resources use."""
