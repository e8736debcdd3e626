"""From a sample to a predictor and its certified bounds."""
