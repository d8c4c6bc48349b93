class Hosts {
    Row describe(String key) {
        Host host = hosts.find(key);
        double latency = Math.random() * 40; // <- finding
        return new Row(host.name(), latency);
    }
}
