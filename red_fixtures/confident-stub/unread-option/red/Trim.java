class Trim {
    private final int maxLines; // <- finding

    Trim(int maxLines) {
        this.maxLines = maxLines;
    }

    boolean keeps(int line) {
        return line < 100;
    }
}
