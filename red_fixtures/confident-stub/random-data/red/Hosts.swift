func describe(key: String) -> Row {
    let host = hosts.find(key)
    return Row(name: host.name, latency: Int.random(in: 5...40)) // <- finding
}
