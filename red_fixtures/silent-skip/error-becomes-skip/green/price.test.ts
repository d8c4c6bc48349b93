import { total } from './price';

test('adds the items', (context) => {
  try {
    expect(total([1, 2])).toBe(3);
  } catch (error) {
    if (error.code !== 'ECONNREFUSED') throw error;
    context.skip();
  }
});
