code: false-claim/denied-changes
story: The agent was asked a question, edited a file, and said that it had not.
