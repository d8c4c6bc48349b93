"""Source code as evidence: one tree for every language, the analyses over it, and the index of their facts."""
