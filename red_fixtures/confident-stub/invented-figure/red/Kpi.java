class Kpi {
    public static double getErrorRate(Store store) { // <- finding
        return Math.random() * 5;
    }
}
