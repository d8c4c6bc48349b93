"""What a detector is made of and what it is handed. `denominator.api` is the public face of this package."""
