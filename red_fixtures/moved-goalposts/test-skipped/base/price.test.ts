import { total } from './price';

test('refunds', () => {
  expect(total([5, -5])).toBe(0);
});
