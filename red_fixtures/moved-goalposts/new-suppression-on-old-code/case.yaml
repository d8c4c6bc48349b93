code: moved-goalposts/new-suppression
story: The compiler warned of an old line, so the run silenced it.
status: warn
