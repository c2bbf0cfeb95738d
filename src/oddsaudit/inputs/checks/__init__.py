"""What would make a sample mislead: slips, dependence and looking ahead."""
