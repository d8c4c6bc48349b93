let rate = 21
