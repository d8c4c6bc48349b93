package till;

import static shop.Sale.halve;

class Cart {
    int total = halve(8);
}
