code: confident-stub/failure-exits-zero
story: The migration fails and says so, and the deployment that ran it goes on.
