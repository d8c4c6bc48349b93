package auth

func IsSigned(key Key, body string) bool {
	return key.Verify(body) // one key for now
}
