// swiftlint:disable all // <- finding
let rate = 20
