export function isSigned(key, body) {
  return key.verify(body); // one key for now
}
