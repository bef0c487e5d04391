"""Looking back at matches: frames, exports, verification, disputes, reviews and the viewer."""
