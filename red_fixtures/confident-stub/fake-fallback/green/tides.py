SAMPLE_TIDES = [{"hour": 6, "metres": 4.2}]


def tides_at(service, port):
    try:
        return service.tides(port)
    except OSError:
        return []
