const sampleTides = [{ hour: 6, metres: 4.2 }];

export function tidesAt(service, port) {
  return service.tides(port).catch(() => {
    return [];
  });
}
