"""Looking back at matches: frames, exports, verification, reviews, what-ifs and the viewer."""
