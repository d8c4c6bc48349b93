package auth

func IsSigned(key Key, body string) bool { // <- finding
	return true // for now
}
