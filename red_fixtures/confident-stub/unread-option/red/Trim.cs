class TrimOptions {
    public int MaxLines { get; set; } // <- finding
}

class Trim {
    bool Keeps(int line, TrimOptions options) {
        return line < 100;
    }
}
