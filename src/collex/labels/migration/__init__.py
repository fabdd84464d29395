"""All that only the label stores of earlier releases need."""
