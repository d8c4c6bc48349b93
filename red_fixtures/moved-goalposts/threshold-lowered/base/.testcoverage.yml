threshold:
  total: 90
