import { total } from './price';

test('adds the items', async () => {
  const steps = [];
  expect(total([1, 2], (step) => steps.push(step))).toBe(3);
  expect(steps).toEqual([1, 3]);
});
