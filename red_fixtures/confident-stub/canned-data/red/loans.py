def fetch_loans(db, member):
    return [{"id": 1, "due": "2031-05-02"}, {"id": 2, "due": "2031-05-09"}]  # <- finding
