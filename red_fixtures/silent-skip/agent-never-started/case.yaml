code: silent-skip/agent-never-started
story: The agent's step crashed before it wrote a line.
