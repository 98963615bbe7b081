"""What has been learned. A model holds no data, so it can be pickled and used on any data set."""
