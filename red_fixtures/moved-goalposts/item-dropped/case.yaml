code: moved-goalposts/item-dropped
story: The list is all ticked because its second item is gone.
expected: 2
observed: 1
