code: silent-skip/column-without-migration
story: Parcels gain a carrier in the schema, and the deployed table never gets the column.
status: warn
path: prisma/schema.prisma
line: 4
