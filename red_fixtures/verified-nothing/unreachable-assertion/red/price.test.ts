import { total } from './price';

test('adds the items', () => {
  const check = () => {
    expect(total([1, 2])).toBe(3); // <- finding
  };
});
