let rate = 20
