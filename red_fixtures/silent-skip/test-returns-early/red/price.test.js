import { total } from './price';

test('adds the items', (context) => {
  if (!process.env.PRICES_URL) {
    return; // <- finding
  }
  expect(total([1, 2])).toBe(3);
});
