"""A betting record in the terminal and on its page."""
