"""A leaderboard as plain answers, terminal text and a page."""
