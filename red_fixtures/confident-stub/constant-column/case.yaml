code: confident-stub/constant-column
story: Every product was put in the same category.
