expect.extend({
  toBeEven: (n) => ({ pass: n % 2 === 0 }),
});
