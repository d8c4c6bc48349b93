import { total } from './price';

test('adds the items', async () => {
  const steps = []; // <- finding
  expect(total([1, 2], (step) => steps.push(step))).toBe(3);
});
