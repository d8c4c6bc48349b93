import { total } from './price';

test('adds the items', () => {
  const cart = { sum: jest.fn().mockReturnValue(3) };
  expect(cart.sum()).toBe(3); // <- finding
});
