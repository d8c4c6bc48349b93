class Hosts
{
    Row Describe(string key)
    {
        var host = hosts.Find(key);
        return new Row { Name = host.Name, Latency = Random.Shared.Next(40) }; // <- finding
    }
}
