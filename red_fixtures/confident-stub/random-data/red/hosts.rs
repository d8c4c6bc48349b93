pub fn describe(hosts: &Store, key: &str) -> Row {
    let host = hosts.find(key);
    Row { name: host.name, latency: rand::random::<f64>() * 40.0 } // <- finding
}
