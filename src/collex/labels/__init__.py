"""What people decided: the store, the matching of labels to candidates, samples and the learner."""
