code: confident-stub/unreachable-code
story: The discount is added below the line that returns the price.
