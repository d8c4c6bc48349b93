marked_stubs: forbid
