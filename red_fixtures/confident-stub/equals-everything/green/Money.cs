class Money
{
    public override bool Equals(object other) => other is Money m && m.Cents == Cents;
}
