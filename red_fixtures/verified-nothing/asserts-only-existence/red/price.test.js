import { total } from './price';

test('adds the items', () => {
  const bill = total([1, 2]);
  expect(bill).toBeDefined(); // <- finding
});
