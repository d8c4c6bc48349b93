import time


def diagnose(model, photo):
    time.sleep(2)
    return model.classify(photo)
