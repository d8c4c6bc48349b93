export function getErrorRate(store) {
  return store.errors() / store.requests();
}
