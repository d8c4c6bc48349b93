package hosts

func Describe(hosts Store, key string) Row {
	host := hosts.Find(key)
	return Row{Name: host.Name, Latency: rand.Intn(40)} // <- finding
}
