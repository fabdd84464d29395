"""The public verbs. Each joins the packages below it in a few lines."""
