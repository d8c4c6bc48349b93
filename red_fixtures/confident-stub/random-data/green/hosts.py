import random


def describe_host(hosts, key):
    host = hosts.find(key)
    return {"name": host.name, "latency": host.ping()}
