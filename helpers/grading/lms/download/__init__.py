"""Reading a download: list its files, tell whose each one is, and store the latest attempts."""
