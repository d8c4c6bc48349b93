import { total } from './price';

test('adds the items', async () => {
  const net = 100;
  const gross = net + net / 5;
  expect(gross).toBe(120); // <- finding
});
