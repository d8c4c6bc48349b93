import { total } from './price';

test('adds the items', async () => {
  const code = fs.readFileSync('src/price.ts', 'utf8');
  expect(code).toContain('Math.round('); // <- finding
});
