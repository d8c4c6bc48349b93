import { refund } from "./refunds";

refund(nextOrder(), openLedger());
