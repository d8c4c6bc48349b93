import { total } from './price';

test('adds', () => {
  expect(total([1, 2])).toBe(3);
});

test('refunds', () => {
  expect(total([5, -5])).toBe(0);
});
