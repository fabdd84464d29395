"""The parser's network in PyTorch. `export` writes the same for ONNX Runtime."""

import torch
from torch import nn
from torch.nn import functional

from collex.tagging.parser.model import DISTANCES, distance_classes

# Each is two short of a multiple of 16, since `export` adds two.
WORD_SIZE, STATE_SIZE = 62, 78
ARC_SIZE, LABEL_SIZE = 48, 48
LEAK = 0.1
IGNORED = -100  # a class that is too rare to learn
# How much a word's head and label count. A small network should spend itself on what collex reads.
ARC_WEIGHTS = {"NOUN": 2.0, "PROPN": 1.5, "PRON": 1.5, "PUNCT": 0.1}


class Encoder(nn.Module):
    """From the features of words to a vector for each token in its sentence."""

    def __init__(self, features):
        super().__init__()
        self.vectors = nn.EmbeddingBag(features, WORD_SIZE, mode="sum", sparse=True, padding_idx=0)
        nn.init.normal_(self.vectors.weight[1:], std=0.05)
        self.lstm = nn.LSTM(WORD_SIZE, STATE_SIZE, num_layers=2, bidirectional=True)

    def forward(self, features, tokens, dropout):
        """`features` has a row for each distinct word, and `tokens` a row of those for each sentence."""
        words = functional.embedding(tokens.T, self.vectors(features).clamp(-1, 1))
        return self.lstm(functional.dropout(words, dropout, self.training))[0].transpose(0, 1)


class Decoder(nn.Module):
    """From the tokens' vectors to their tags, heads and labels in one scheme of annotation."""

    def __init__(self, scheme):
        super().__init__()
        self.sizes = [len(scheme.tags), len(scheme.agreements), len(DISTANCES) + 1]
        self.sizes += [ARC_SIZE, ARC_SIZE, LABEL_SIZE, LABEL_SIZE]
        self.outputs = nn.Linear(2 * STATE_SIZE, sum(self.sizes))
        self.arcs = nn.Linear(ARC_SIZE, ARC_SIZE)
        self.labels = nn.Linear(LABEL_SIZE, len(scheme.labels) - 1)
        self.arc_weights = torch.tensor([ARC_WEIGHTS.get(upos, 1.0) for _, upos, _ in scheme.tags])

    def forward(self, states, heads):
        """The scores of tags, agreements, labels and heads. Labels are those for the given `heads`."""
        count, size, _ = states.shape
        tags, agreements, distances, seeks, offers, own, lent = self.outputs(states).split(self.sizes, dim=2)
        seeks, offers = functional.leaky_relu(seeks, LEAK), functional.leaky_relu(offers, LEAK)
        classes = torch.from_numpy(distance_classes(size)).expand(count, size, size)
        scores = self.arcs(seeks) @ offers.transpose(1, 2) + distances.gather(2, classes)
        pairs = own + lent.gather(1, heads[:, :, None].expand_as(lent))
        return tags, agreements, self.labels(functional.leaky_relu(pairs, LEAK)), scores

    def loss(self, states, answers):
        """`answers` has the right tags, agreements, labels and heads."""
        tags, agreements, labels, heads = (
            functional.cross_entropy(
                scores.flatten(0, 1), right.flatten(), ignore_index=IGNORED, reduction="none"
            )
            for scores, right in zip(self(states, answers[-1]), answers, strict=True)
        )
        weights = self.arc_weights[answers[0].flatten().clamp(min=0)]
        return (tags + agreements + weights * (labels + heads)).sum()
