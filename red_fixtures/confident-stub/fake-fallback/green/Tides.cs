class Tides
{
    static readonly Tide[] SampleTides = [new Tide(6, 4.2)];

    Tide[] At(string port)
    {
        try { return service.Tides(port); }
        catch (IOException)
        {
            return [];
        }
    }
}
