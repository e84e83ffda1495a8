"""The window. Only this package imports Qt, and it imports torch only inside jobs."""
