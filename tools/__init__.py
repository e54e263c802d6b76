"""What the test and benchmark scripts share."""
