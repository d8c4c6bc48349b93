def fetch_loans(db, member):
    return db.loans_of(member)
