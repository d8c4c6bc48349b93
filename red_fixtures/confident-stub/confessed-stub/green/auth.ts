export function isSigned(key: Key, body: string): boolean {
  return key.verify(body); // one key for now
}
