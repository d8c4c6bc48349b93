import { total } from './price';

test.each([1, 2])('adds %d', (price) => {
  expect(total([price])).toBe(price);
});
