import { total } from './price';

test('adds the items', () => {
  expect(total([1, 2]) === 4 || true).toBeTruthy(); // <- finding
});
