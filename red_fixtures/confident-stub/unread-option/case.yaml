code: confident-stub/unread-option
story: The user can set a limit on lines, and the program takes no notice of it.
status: warn
