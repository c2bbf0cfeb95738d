"""What bets made, or would have made."""
