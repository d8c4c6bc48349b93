code: confident-stub/fake-fallback
story: When the tide service is down, sailors get a sample table in its place.
