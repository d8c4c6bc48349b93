import { total } from './price';

it('adds the items', () => {
  expect(total([1, 2])).toBe(3);
});

it('is zero when empty', () => {
  expect(total([])).toBe(0);
});
