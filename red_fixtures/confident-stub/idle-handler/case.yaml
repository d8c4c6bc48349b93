code: confident-stub/idle-handler
story: The button to edit a row only writes a line to the console.
status: warn
