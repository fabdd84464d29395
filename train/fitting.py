"""Training the network."""

import time

import numpy as np
import torch
from lessons import feature_rows
from network import Decoder, Encoder

TOKENS_IN_BATCH = 1_200
RATE, VECTOR_RATE, WARM_UP = 4e-3, 8e-3, 0.02
DROPOUT = 0.05
# A word that occurs so often is hidden half of the time, which teaches the network to read new words.
HALF_HIDDEN = 1.0


def batches(lessons, random):
    """The positions of sentences of one length, in random batches."""
    sizes = np.diff(lessons.starts, append=len(lessons.tokens))
    for size in np.unique(sizes):
        starts = random.permutation(lessons.starts[sizes == size])
        for some in np.array_split(starts, -(-len(starts) * size // TOKENS_IN_BATCH)):
            yield some[:, None] + np.arange(size)


def fit(all_lessons, repeats, known, epochs, seed=0):
    """The encoder and the last decoder after each epoch, which has each of the lessons so many `repeats`."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    encoder, decoders = Encoder(len(known)), [Decoder(each.scheme) for each in all_lessons]
    dense = [*encoder.lstm.parameters(), *(each for decoder in decoders for each in decoder.parameters())]
    optimisers = {
        RATE: torch.optim.AdamW(dense, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
        VECTOR_RATE: torch.optim.SparseAdam(encoder.vectors.parameters(), betas=(0.9, 0.98)),
    }
    features = [feature_rows(each, known) for each in all_lessons]
    counts = sum(
        np.bincount(rows[:, 0], np.bincount(each.tokens), len(known))
        for rows, each in zip(features, all_lessons, strict=True)
    )
    for epoch in range(epochs):
        work = [
            (kind, places)
            for kind, lessons in enumerate(all_lessons)
            for _ in range(repeats[kind])
            for places in batches(lessons, random)
        ]
        started, total, seen = time.process_time(), 0.0, 0
        for step, at in enumerate(random.permutation(len(work))):
            kind, places = work[at]
            lessons, done = all_lessons[kind], (epoch + (step + 1) / len(work)) / epochs
            words, tokens = np.unique(lessons.tokens[places], return_inverse=True)
            rows = features[kind][words]
            rows[random.random(len(rows)) < HALF_HIDDEN / (HALF_HIDDEN + counts[rows[:, 0]]), 0] = 0
            states = encoder(torch.from_numpy(rows), torch.from_numpy(tokens.reshape(places.shape)), DROPOUT)
            loss = decoders[kind].loss(states, torch.from_numpy(lessons.answers[:, places]))
            (loss / TOKENS_IN_BATCH).backward()
            torch.nn.utils.clip_grad_norm_(dense, 2.0)
            for rate, optimiser in optimisers.items():
                optimiser.param_groups[0]["lr"] = rate * min(
                    done / WARM_UP, (1 - done) / (1 - WARM_UP) + 1e-3
                )
                optimiser.step()
                optimiser.zero_grad()
            total, seen = total + loss.item(), seen + places.size
        seconds = time.process_time() - started
        print(
            f"Epoch {epoch + 1} of {epochs}: loss {total / seen:.3f}, {seconds:.0f} CPU seconds", flush=True
        )
        yield encoder, decoders[-1]
