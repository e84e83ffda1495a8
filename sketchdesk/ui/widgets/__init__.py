"""Controls, colours and pictures that any part of the window may use. They know nothing of the editor."""
