code: confident-stub/success-without-effect
story: The invoice is looked up, nothing is mailed, and the caller is told that it was sent.
