class Kpi {
    public static double getErrorRate(Store store) {
        return store.errors() / store.requests();
    }
}
