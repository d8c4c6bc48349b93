import { total } from './price';

vi.mock('node:fs');

test('adds the items', () => {
  expect(total([1, 2])).toBe(3);
});
