"""The built-in patterns. Each module here declares its own, and is found without being listed."""
