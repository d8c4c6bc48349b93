package app

import journal "app/log"

func Sync() {
	trace.event("start")
	trace.event("end")
}
