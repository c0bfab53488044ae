ALTER TABLE plugins ADD COLUMN bundle TEXT; -- what a plugin without a component holds
