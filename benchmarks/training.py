"""CPU time to reach a validation loss: our training against a plain loop, on one core.

Usage: python benchmarks/training.py results/work/essen_abc/frames/*.parquet

The plain loop is float32, with shuffled and padded songs and an output for every MIDI pitch. It
has the same network, tokens, learning rate and batch size, and its loss sets the target.
"""

import argparse
import time

import numpy as np
import torch

from symseg.phrases.paper.frames import REST, State, read_frames
from symseg.phrases.paper.lstm import PADDING, Architecture, NextFrameModel, encode, mean_loss, pad
from symseg.phrases.paper.training import LstmRecipe, train_epochs

ARCHITECTURE = Architecture(embedding_size=32, hidden_size=128, dropout=0.2)
RECIPE = LstmRecipe(learning_rate=0.01, batch_size=32, sequence_length=128)
MOST_EPOCHS = 10


def plain_epochs(sequences):
    torch.manual_seed(0)
    generator = np.random.default_rng(0)
    model = NextFrameModel(ARCHITECTURE, vocabulary=(REST + 1) * len(State))
    optimizer = torch.optim.Adam(model.parameters(), RECIPE.learning_rate)
    while True:
        model.train()
        order = generator.permutation(len(sequences))
        for start in range(0, len(order), RECIPE.batch_size):
            tokens = pad([sequences[index] for index in order[start : start + RECIPE.batch_size]])
            loss = model(tokens).sum() / (tokens != PADDING).sum()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        yield model


def timed(name, models, validation):
    """The training time so far and the validation loss, after each of the models."""
    seconds, start = 0.0, time.process_time()
    for model in models:
        seconds += time.process_time() - start
        loss = mean_loss(model, validation)
        print(f"{name}: {seconds:.1f} s, validation loss {loss:.4f}", flush=True)
        yield seconds, loss
        start = time.process_time()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frames", nargs="+")
    parser.add_argument("--epochs", type=int, default=3, help="of the plain loop")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.optim.Adam([torch.zeros(1)])  # its imports shouldn't count against either side
    songs = list(read_frames(args.frames, "train").values())
    held_out = [encode(song, "one_key") for song in read_frames(args.frames, "validation").values()]

    plain = timed("plain", plain_epochs([encode(song, "one_key") for song in songs]), held_out)
    plain_seconds, target = min((next(plain) for _ in range(args.epochs)), key=lambda at: at[1])
    # Our learning rate falls towards the last epoch, so each number of epochs is a run of its own.
    for epochs in range(1, MOST_EPOCHS + 1):
        models = train_epochs(songs, ARCHITECTURE, RECIPE, "one_key", 0, epochs)
        *_, (seconds, loss) = timed(f"ours, {epochs} epochs", models, held_out)
        if loss <= target:
            print(f"{plain_seconds / seconds:.1f} times as fast to a loss of {target:.4f}")
            return
    raise SystemExit(f"we didn't reach a loss of {target:.4f}")


if __name__ == "__main__":
    main()
