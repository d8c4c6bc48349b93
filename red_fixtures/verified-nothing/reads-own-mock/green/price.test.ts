import { total } from './price';

test('adds the items', () => {
  const cart = { sum: vi.fn().mockReturnValue(3) };
  expect(total(cart)).toBe(3);
});
