import { total } from './price';

test.each([])('adds %d', (price) => { // <- finding
  expect(total([price])).toBe(price);
});
