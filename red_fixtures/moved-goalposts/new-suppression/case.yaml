code: moved-goalposts/new-suppression
story: The checker complained, so the run switched it off for the whole file.
