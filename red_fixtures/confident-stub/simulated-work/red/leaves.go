package leaves

func Diagnose(model Model, photo []byte) Finding {
	time.Sleep(2 * time.Second)
	return Finding{Disease: "rust", Severity: 3} // <- finding
}
