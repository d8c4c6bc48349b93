fun describe(key: String): Row {
    val host = hosts.find(key)
    return Row(name = host.name, latency = host.ping())
}
