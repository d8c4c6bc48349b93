class Hosts {
    Row describe(String key) {
        Host host = hosts.find(key);
        double latency = host.ping();
        return new Row(host.name(), latency);
    }
}
