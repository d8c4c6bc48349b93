"""RED first: a rule is trusted only once it fails its RED fixture and passes the GREEN twin."""
