class Money
{
    public override bool Equals(object other) => true; // <- finding
}
