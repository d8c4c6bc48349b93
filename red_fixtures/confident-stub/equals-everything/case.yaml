code: confident-stub/equals-everything
story: The total is still wrong, and now equals whatever a test expects.
