import { total } from './price';

test('adds the items', () => {
  try {
    expect(total([1, 2])).toBe(3);
  } catch (error) {
    console.log(error);
    throw error;
  }
});
