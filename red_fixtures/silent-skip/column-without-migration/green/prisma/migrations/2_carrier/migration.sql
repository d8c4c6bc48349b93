ALTER TABLE "Parcel" ADD COLUMN "carrier" TEXT;
