import { total } from './price';

test('adds the items', () => {
  expect(total([2, 5])).toBe(7);
});
