package till

import shop.discount

val total = discount(8)
