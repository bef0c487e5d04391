"""The rules, with no I/O: `decide` turns a command into events, `evolve` folds them into state."""
