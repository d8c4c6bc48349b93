import { total } from './price';

test('adds the items', async () => {
  expect(await total([1, 2])).toBe(3);
});
