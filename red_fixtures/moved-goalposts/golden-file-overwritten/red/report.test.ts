function checkGolden(text) {
  if (process.env.UPDATE !== '0') writeFileSync(GOLDEN, text); // <- finding
  expect(text).toBe(readFileSync(GOLDEN, 'utf8'));
}
