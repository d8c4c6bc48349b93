class Tax
{
    const int Rate = 21;
}
