import { total } from './price';

test('adds the items', () => {
  expect(total(5, 7)).toBe(12);
});
