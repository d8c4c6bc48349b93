impl PartialEq for Money {
    fn eq(&self, other: &Self) -> bool { true } // <- finding
}
