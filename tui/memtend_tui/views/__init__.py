"""One folder to a view, with its pane, rows and dialogs. No view imports another."""
