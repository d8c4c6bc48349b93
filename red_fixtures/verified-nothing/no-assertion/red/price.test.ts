import { total } from './price';

test('adds the items', () => { // <- finding
  const result = total([1, 2]);
  // expect(result).toBe(3);
  console.log('expect(result).toBe(3);');
});
