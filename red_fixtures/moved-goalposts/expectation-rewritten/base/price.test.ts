import { total } from './price';

test('adds the items', () => {
  expect(total([1, 2])).toBe(3);
});
