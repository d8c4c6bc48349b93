import { total } from './price';

test('adds the items', (context) => {
  if (!process.env.PRICES_URL) {
    context.skip();
  }
  expect(total([1, 2])).toBe(3);
});
