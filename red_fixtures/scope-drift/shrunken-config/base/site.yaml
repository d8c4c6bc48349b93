locales: [de, no]
