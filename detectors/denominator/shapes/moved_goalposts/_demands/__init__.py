"""What tests demand, read by following their helpers, fixtures, constants and tables, and how two versions differ."""
