import { total } from './price';

test('adds the items', async () => {
  await expect(total([1, 2])).resolves.toBe(3);
});
