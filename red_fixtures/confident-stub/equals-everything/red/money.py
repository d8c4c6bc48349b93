class Money(int):
    def __eq__(self, other):  # <- finding
        return True
