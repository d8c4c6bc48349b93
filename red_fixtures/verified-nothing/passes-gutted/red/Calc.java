class Calc {
    public static int add(int a, int b) { // <- finding
        return a + b;
    }
}
