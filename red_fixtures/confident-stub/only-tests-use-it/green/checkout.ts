import { discounted } from './discount';

export function total(price: number): number {
  return discounted(price);
}
