async function main(): Promise<void> {
  const result = await applyMigrations();
  if (!result.ok) {
    console.error(`Migration failed: ${result.reason}`);
    process.exit(1);
  }
  console.log("Migrated");
}

await main();
