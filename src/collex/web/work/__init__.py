"""Running the library's verbs outside the server's process, where they show progress and can be stopped."""
