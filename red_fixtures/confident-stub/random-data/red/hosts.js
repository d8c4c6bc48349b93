export function describeHost(hosts, key) {
  const host = hosts.find(key);
  return { name: host.name, latency: Math.random() * 40 }; // <- finding
}
