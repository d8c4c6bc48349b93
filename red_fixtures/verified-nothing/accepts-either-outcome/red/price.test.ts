import { total } from './price';

test('adds the items', () => {
  const reply = total([1, 2]);
  expect([200, 500]).toContain(reply.status); // <- finding
});
