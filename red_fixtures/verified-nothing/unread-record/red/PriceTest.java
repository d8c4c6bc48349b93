class PriceTest {
    @Test
    void addsTheItems() {
        List<Integer> steps = new ArrayList<>(); // <- finding
        assertEquals(3, Price.total(1, 2, step -> steps.add(step)));
    }
}
