import { total } from './price';

test('adds the items', () => {
  const cart = new Cart(1, 2);
  const price = total(cart);
  // Check that nothing is added for shipping.
  expect(price).toBe(3);
});
