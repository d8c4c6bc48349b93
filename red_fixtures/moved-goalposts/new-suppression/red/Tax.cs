#pragma warning disable // <- finding
class Tax
{
    const int Rate = 20;
}
