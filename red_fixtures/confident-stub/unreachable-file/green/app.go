package main

import "shop/pages"

func main() {
	route("/billing", pages.Billing)
	serve()
}
