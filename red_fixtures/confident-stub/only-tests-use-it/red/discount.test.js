import { discounted } from './discount';

test('takes one off', () => {
  expect(discounted(10)).toBe(9);
});
