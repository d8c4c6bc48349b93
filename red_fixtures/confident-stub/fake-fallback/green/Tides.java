class Tides {
    static final List<Tide> SAMPLE_TIDES = List.of(new Tide(6, 4.2));

    List<Tide> at(String port) {
        try {
            return service.tides(port);
        } catch (IOException error) {
            return List.of();
        }
    }
}
