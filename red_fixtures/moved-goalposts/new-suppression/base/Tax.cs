class Tax
{
    const int Rate = 20;
}
