class Migrate {
    public static void main(String[] args) {
        try {
            Migrations.apply();
        } catch (SQLException e) {
            System.err.println("Migration failed: " + e.getMessage());
            System.exit(1);
        }
    }
}
