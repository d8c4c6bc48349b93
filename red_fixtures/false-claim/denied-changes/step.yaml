transcript: run.jsonl
