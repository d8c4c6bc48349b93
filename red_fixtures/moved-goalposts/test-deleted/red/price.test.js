import { total } from './price';

test('adds', () => {
  expect(total([1, 2])).toBe(3);
});
