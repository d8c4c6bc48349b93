package main

import "flag"

var maxLines = flag.Int("max-lines", 100, "where to stop")

func main() {
	flag.Parse()
	trim(*maxLines)
}
