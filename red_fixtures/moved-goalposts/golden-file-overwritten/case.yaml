code: moved-goalposts/golden-file-overwritten
story: The new helper renews the golden file unless it is told not to.
