package till;

import static shop.Sale.discount;

class Cart {
    int total = discount(8);
}
