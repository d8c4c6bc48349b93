const val RATE = 20
