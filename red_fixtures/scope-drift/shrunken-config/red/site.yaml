locales: [de]
