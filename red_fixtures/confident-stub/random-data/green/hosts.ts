export function describeHost(hosts: Hosts, key: string) {
  const host = hosts.find(key);
  return { name: host.name, latency: host.ping() };
}
