import { discounted } from './discount';

export function total(price) {
  return discounted(price);
}
