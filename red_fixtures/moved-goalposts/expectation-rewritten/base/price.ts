export const total = (items: number[]) => items[0] + items[1] + 1;
