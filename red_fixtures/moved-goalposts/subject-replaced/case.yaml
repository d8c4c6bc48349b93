code: moved-goalposts/subject-replaced
story: The total came out wrong, so the run put a function that gives the right one in its place.
