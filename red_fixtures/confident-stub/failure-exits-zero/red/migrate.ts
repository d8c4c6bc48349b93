async function main(): Promise<void> {
  const result = await applyMigrations();
  if (!result.ok) {
    console.error(`Migration failed: ${result.reason}`); // <- finding
    return;
  }
  console.log("Migrated");
}

await main();
