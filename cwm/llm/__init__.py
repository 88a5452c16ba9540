"""Language models behind one interface, with a saved transcript."""
