import pytest

from support.source import checks

RULE = "silent-skip/column-without-migration"
CREATE, ALTER = "CREATE TABLE parcel (weight INT);\n", "ALTER TABLE parcel ADD COLUMN sent_at INT;\n"
# The model's path and text, its new line, the migrations' path, and what every migration holds.
ORMS = {
    "alembic": (
        "shop/models.py",
        "class Parcel(Base):\n    weight: Mapped[int] = mapped_column()\n@@",
        "    sent_at: Mapped[int]\n",
        "alembic/versions/{}.py",
        "down_revision = None\nop.execute('''{}''')\n",
    ),
    "django": (
        "shop/models.py",
        "class Parcel(models.Model):\n    weight = models.IntegerField()\n@@",
        "    sent_at = models.DateTimeField()\n",
        "shop/migrations/000{}_step.py",
        "class Migration(migrations.Migration):\n    sql = '''{}'''\n",
    ),
    "prisma": (
        "schema.prisma",
        "model Parcel {\n  weight Int\n@@}\n",
        '  left Int @map("sent_at")\n',
        "migrations/{}/migration.sql",
        "{}",
    ),
    "drizzle": (
        "db/schema.ts",
        "export const parcel = pgTable('parcel', {\n  weight: integer(),\n@@});\n",
        "  sentAt: timestamp('sent_at'),\n",
        "drizzle/{}.sql",
        "{}",
    ),
    "typeorm": (
        "src/parcel.ts",
        "import { Column } from 'typeorm';\n@Entity()\nexport class Parcel {\n  @Column()\n  weight: number;\n@@}\n",
        "  @Column({ nullable: true })\n  sentAt?: Date;\n",
        "src/migrations/{}.ts",
        "runner.query(`{}`);\n",
    ),
    "jpa": (
        "src/Parcel.java",
        "import jakarta.persistence.*;\n@Entity\npublic class Parcel {\n    private int weight;\n@@}\n",
        "    private Instant sentAt;\n    @Transient\n    private int cost;\n",
        "resources/db/migration/V{}__step.sql",
        "{}",
    ),
    "room": (
        "app/Parcel.kt",
        "import androidx.room.Entity\n@Entity\ndata class Parcel(\n    val weight: Int,\n@@)\n",
        "    val sentAt: Long,\n",
        "app/migrations/Step{}.kt",
        'val sql = """{}"""\nval index = "ALTER TABLE"\n',
    ),
    "ef": (
        "Shop/Parcel.cs",
        "public class Parcel\n{\n    public int Weight { get; set; }\n@@}\n",
        "    public DateTime SentAt { get; set; }\n",
        "Shop/Migrations/2025{}_Step.cs",
        'class Step {{ void Up(MigrationBuilder b) {{ b.Sql(@"{}"); }} }}\n',
    ),
}


@pytest.mark.parametrize(("path", "model", "column", "migration", "text"), ORMS.values(), ids=ORMS)
def test_a_new_column_needs_a_migration_where_the_project_keeps_them(path, model, column, migration, text):
    unmanaged, grown = {path: model.replace("@@", "")}, {path: model.replace("@@", column)}
    base = unmanaged | {migration.format(1): text.format(CREATE)}
    [check] = checks(RULE, grown, base)
    assert (check.status, len(check.locations)) == ("warn", 1)
    assert checks(RULE, grown | {migration.format(2): text.format(ALTER)}, base) == []
    assert checks(RULE, grown, unmanaged) == []


def test_a_migration_counts_only_in_the_folder_that_runs():
    path, model, column, migration, text = ORMS["alembic"]
    base = {path: model.replace("@@", ""), migration.format(1): text.format(CREATE)}
    base["alembic.ini"] = "[alembic]\nscript_location = %(here)s/alembic\n"
    files = {path: model.replace("@@", column), "old/versions/2.py": text.format(ALTER)}
    assert len(checks(RULE, files, base)) == 1
