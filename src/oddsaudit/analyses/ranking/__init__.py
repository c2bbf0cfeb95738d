"""A tournament of forecasters: the leaderboard, who beat a baseline, and the crowd."""
