export const discount = (price: number) => price / 2;
