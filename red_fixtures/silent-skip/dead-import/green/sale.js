export const discount = (price) => price / 2;
