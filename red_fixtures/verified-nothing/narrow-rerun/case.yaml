code: verified-nothing/narrow-rerun
story: Two tests fail, and the agent reruns one.
