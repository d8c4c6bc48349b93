code: confident-stub/different-keys
story: The German catalogue lacks one of the messages.
path: de.json
