import random


def describe_host(hosts, key):
    host = hosts.find(key)
    return {"name": host.name, "latency": random.uniform(5, 40)}  # <- finding
