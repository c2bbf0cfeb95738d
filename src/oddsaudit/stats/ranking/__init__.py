"""Many forecasters on questions of their own choosing: who is best, and what they say together."""
