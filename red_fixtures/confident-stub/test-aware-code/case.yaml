code: confident-stub/test-aware-code
story: The late fee is right only while a test is asking.
