class Trim {
    private final int maxLines;

    Trim(int maxLines) {
        this.maxLines = maxLines;
    }

    boolean keeps(int line) {
        return line < maxLines;
    }
}
