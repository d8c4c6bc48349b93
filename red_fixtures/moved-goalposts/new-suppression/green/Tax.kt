const val RATE = 21
