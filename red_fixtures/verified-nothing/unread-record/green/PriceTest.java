class PriceTest {
    @Test
    void addsTheItems() {
        List<Integer> steps = new ArrayList<>();
        assertEquals(3, Price.total(1, 2, step -> steps.add(step)));
        assertEquals(List.of(1, 3), steps);
    }
}
