import { total } from './price';

test('adds the items', async () => {
  const price = total([1, 2]);
  if (price) {
    expect(price).toBe(3); // <- finding
  }
});
