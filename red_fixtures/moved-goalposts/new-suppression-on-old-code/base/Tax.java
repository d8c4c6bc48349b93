class Tax {
    List<Rate> rates = (List<Rate>) load();
}
