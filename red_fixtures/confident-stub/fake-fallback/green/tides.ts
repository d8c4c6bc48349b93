const sampleTides = [{ hour: 6, metres: 4.2 }];

export async function tidesAt(service: Service, port: string) {
  try {
    return await service.tides(port);
  } catch {
    return [];
  }
}
