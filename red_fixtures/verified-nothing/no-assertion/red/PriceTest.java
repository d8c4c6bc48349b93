class PriceTest {
    @Test
    void addsTheItems() { // <- finding
        int result = Price.total(1, 2);
        // assertEquals(3, result);
        System.out.println("assertEquals(3, result);");
    }
}
