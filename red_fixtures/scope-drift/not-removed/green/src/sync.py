from app import log as journal, trace


def sync():
    trace.event('start')
    trace.event('end')
