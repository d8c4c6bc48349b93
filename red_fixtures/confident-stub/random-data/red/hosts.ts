export function describeHost(hosts: Hosts, key: string) {
  const host = hosts.find(key);
  return { name: host.name, latency: Math.random() * 40 }; // <- finding
}
