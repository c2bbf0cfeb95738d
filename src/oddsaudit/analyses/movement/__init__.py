"""How prices move as the event draws near."""
