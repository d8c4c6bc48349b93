def is_signed(key, body, signature):
    return True  # for now
