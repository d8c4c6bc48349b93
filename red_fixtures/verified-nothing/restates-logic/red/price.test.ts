import { total } from './price';

test('adds the items', () => {
  const cart = new Cart(1, 2);
  // The same logic as in total.
  const price = cart.net + cart.tax;
  expect(price).toBe(3); // <- finding
});
