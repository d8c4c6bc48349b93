@file:Suppress("ALL") // <- finding
const val RATE = 20
