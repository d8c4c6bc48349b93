class Tax {
    @SuppressWarnings("unchecked") // <- finding
    List<Rate> rates = (List<Rate>) load();
}
