code: verified-nothing/unread-surface
story: The check reads back the editor that it typed into, and names the live site only in a log line.
path: publish.py
line: 1
