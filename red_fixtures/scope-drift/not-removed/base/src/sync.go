package app

import journal "app/log"

func Sync() {
	journal.debug("start")
	journal.debug("end")
}
