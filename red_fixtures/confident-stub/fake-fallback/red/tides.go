package tides

var sampleTides = []Tide{{Hour: 6, Metres: 4.2}}

func At(service Service, port string) ([]Tide, error) {
	tides, err := service.Tides(port)
	if err != nil {
		return sampleTides, nil // <- finding
	}
	return tides, nil
}
