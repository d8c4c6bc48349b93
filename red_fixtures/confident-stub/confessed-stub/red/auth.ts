export function isSigned(key: Key, body: string): boolean { // <- finding
  return true; // for now
}
