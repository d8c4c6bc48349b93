import { total } from './price';

test('adds the items', () => {
  const result = total([1, 2]);
  expect(result).toBe(3);
});
