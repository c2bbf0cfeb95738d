"""The events and outcomes that an analysis looks at."""
