impl PartialEq for Money {
    fn eq(&self, other: &Self) -> bool { self.cents == other.cents }
}
