threshold:
  total: 92
