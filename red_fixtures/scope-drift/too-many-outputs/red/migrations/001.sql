ALTER TABLE orders ADD note TEXT;
