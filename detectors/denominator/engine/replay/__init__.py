"""`detect replay`: judges past commits as if each were a run."""
