code: confident-stub/repeated-rows
story: One product has two rows, which disagree.
