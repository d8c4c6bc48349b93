import { total } from './price';

test.concurrent('refunds', () => {
  expect(total([5, -5])).toBe(0);
});
