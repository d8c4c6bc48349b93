from app import log as journal, trace


def sync():
    journal.debug('start')
    journal.debug('end')
