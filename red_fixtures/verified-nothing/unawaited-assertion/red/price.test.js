import { total } from './price';

test('adds the items', async () => {
  expect(total([1, 2])).resolves.toBe(3); // <- finding
});
