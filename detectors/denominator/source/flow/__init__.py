"""Facts about what source code does, written once over the common tree: functions, values, effects, error paths."""
