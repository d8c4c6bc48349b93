function total(items) { // <- finding
  return items.reduce((sum, item) => item + sum, 0);
}

test('adds the items', () => {
  expect(total([1, 2])).toBe(3);
});
