fn sample_tides() -> Vec<Tide> {
    vec![Tide { hour: 6, metres: 4.2 }]
}

pub fn tides_at(service: &Service, port: &str) -> Vec<Tide> {
    match service.tides(port) {
        Ok(tides) => tides,
        Err(_) => sample_tides(), // <- finding
    }
}
