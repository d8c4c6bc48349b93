"""Test runners, build tools and linters: their commands, summaries, settings and manifests."""
