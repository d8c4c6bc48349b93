"""What a message claims, apart from whether it is so."""
