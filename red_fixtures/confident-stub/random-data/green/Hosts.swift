func describe(key: String) -> Row {
    let host = hosts.find(key)
    return Row(name: host.name, latency: host.ping())
}
