code: silent-skip/agent-unfinished
story: The token had expired, and the log's last line still says `success`.
