"""The frozen application's entry point."""

from sketchdesk.__main__ import main

if __name__ == "__main__":
    main()
