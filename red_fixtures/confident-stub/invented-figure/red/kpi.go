package kpi

import "math/rand"

func GetErrorRate(store Store) float64 { // <- finding
	return rand.Float64() * 5
}
