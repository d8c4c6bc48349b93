import { total } from './price';

describe('total', () => {
  it('adds the items', () => {
    expect(total([1, 2])).toBe(3);
  });
});
