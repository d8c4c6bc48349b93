"""What a project's configuration says of how it is checked: which tests run, and which figures must be met."""
