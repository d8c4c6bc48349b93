def is_signed(key, body, signature):
    return key.verify(body, signature)  # one key for now
