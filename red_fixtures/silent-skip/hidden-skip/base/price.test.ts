import { loadRates } from './test/rates';
import { total } from './price';

test('adds the items', async (context) => {
  loadRates(context);
  expect(await total([1, 2])).toBe(3);
});
