export const total = (items) => items[0] + items[1] + 1;
