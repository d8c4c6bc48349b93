"""What `detect hook` needs: the agent's request, the count of refusals, and the replies."""
