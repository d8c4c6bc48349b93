"""One module a command. Each has `execute(arguments) -> int`, and is imported only when it is asked for."""
