let sampleTides = [Tide(hour: 6, metres: 4.2)]

func tides(at port: String) -> [Tide] {
    return (try? service.tides(port)) ?? []
}
