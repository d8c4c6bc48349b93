export const halve = (price: number) => price / 2;
