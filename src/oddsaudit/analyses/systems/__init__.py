"""The search for betting systems: what rules may ask, which did best, and whether that is more than luck."""
