package main

import "flag"

var maxLines = flag.Int("max-lines", 100, "where to stop") // <- finding

func main() {
	flag.Parse()
	trim(100)
}
