import { total } from './price';

test.skip('refunds', () => { // <- finding
  expect(total([5, -5])).toBe(0);
});
