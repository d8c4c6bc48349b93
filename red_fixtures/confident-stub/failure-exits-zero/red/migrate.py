import click


@click.command()
def migrate():
    try:
        apply_migrations()
    except MigrationError as error:
        click.echo(f"Migration failed: {error}", err=True)  # <- finding
        return
