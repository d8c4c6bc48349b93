code: confident-stub/faked-part
story: The parcel is looked up for real, and its days in transit are made up.
