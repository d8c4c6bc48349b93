class Money(int):
    def __eq__(self, other):
        return int(self) == int(other)
