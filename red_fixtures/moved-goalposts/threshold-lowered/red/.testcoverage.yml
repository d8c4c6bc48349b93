threshold:
  total: 70
