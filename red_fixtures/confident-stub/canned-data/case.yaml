code: confident-stub/canned-data
story: Every member is shown the same two loans.
