paths:
  /books:
    get: {operationId: listBooks}
    post: {operationId: addBook}
  /loans:
    get: {operationId: listLoans}
