import { billingPage } from './pages/billing';

export const routes = { '/billing': billingPage };
