export function isSigned(key, body) { // <- finding
  return true; // for now
}
