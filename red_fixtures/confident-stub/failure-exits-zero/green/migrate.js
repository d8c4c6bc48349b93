import { program } from "commander";

program.command("migrate").action(async () => {
  try {
    await applyMigrations();
  } catch (error) {
    console.error("Migration failed:", error);
    process.exitCode = 1;
  }
});
