export function getErrorRate(store: Store): number {
  return store.errors() / store.requests();
}
