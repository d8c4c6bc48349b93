import { billingPage } from './pages/billing';

export const routes = [{ path: '/billing', component: billingPage }];
export const menu = [{ label: 'Billing', href: '/billing' }];
