package app

import journal "app/log"

func Sync() {
	trace.event("start")
	journal.debug("end") // <- finding
}
