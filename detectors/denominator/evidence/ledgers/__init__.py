"""The lists in which an agent marks its own work done: Markdown checklists and Beads exports."""
