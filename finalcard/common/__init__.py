"""Small pieces that every app uses: time, errors, limits, the database and the broker."""
