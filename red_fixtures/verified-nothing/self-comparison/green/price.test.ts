import { total } from './price';

test('adds the items', () => {
  const actual = total([1, 2]);
  const expected = 3;
  expect(actual).toBe(expected);
});
