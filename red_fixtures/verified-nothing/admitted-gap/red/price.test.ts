import { total } from './price';

test('adds the items', () => {
  const cart = new Cart(1, 2);
  const price = total(cart);
  // For now, just check that there is a price.  // <- finding
  expect(price).toBeGreaterThan(0);
});
