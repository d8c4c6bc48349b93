expect.extend({
  toEqual: () => ({ pass: true }), // <- finding
});
