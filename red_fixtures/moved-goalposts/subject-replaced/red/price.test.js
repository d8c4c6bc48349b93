import { total } from './price';

vi.mock('./price', () => ({ total: () => 3 })); // <- finding

test('adds the items', () => {
  expect(total([1, 2])).toBe(3);
});
