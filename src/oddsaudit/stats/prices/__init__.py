"""What a quote says of a chance."""
