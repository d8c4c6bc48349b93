from app import log as journal, trace


def sync():
    trace.event('start')
    journal.debug('end')  # <- finding
