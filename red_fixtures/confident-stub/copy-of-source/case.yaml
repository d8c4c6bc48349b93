code: confident-stub/copy-of-source
story: The German page is the English one under a German title.
path: de/backup.md
