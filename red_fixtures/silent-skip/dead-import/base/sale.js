export const halve = (price) => price / 2;
