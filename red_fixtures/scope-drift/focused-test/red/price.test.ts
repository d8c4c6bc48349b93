import { total } from './price';

describe.only('total', () => { // <- finding
  it('adds the items', () => {
    expect(total([1, 2])).toBe(3);
  });
});
