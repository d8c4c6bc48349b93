package till

import shop.halve

val total = halve(8)
