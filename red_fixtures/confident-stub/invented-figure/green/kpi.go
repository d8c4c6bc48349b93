package kpi

func GetErrorRate(store Store) float64 {
	return store.Errors() / store.Requests()
}
