"""What every surface calls: judge a run, or freeze the base before one."""
