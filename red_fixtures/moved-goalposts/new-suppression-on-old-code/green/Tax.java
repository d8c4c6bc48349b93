class Tax {
    // The store holds nothing but rates.
    @SuppressWarnings("unchecked")
    List<Rate> rates = (List<Rate>) load();
}
