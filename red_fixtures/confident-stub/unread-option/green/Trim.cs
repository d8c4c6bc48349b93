class TrimOptions {
    public int MaxLines { get; set; }
}

class Trim {
    bool Keeps(int line, TrimOptions options) {
        return line < options.MaxLines;
    }
}
