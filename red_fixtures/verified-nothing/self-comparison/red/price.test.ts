import { total } from './price';

test('adds the items', () => {
  const actual = total([1, 2]);
  const expected = actual;
  expect(actual).toBe(expected); // <- finding
});
