"""From a recipe to a trained indoor reader."""

import torch

from nav_language.indoor.model import IndoorModel, shipped_indoor_model
from nav_language.language.lexicon import groups
from nav_language.language.words import split_words
from nav_language.model_file import ModelFile
from nav_language.training.indoor.fitting import fit
from nav_language.training.indoor.markup import UTTERANCES, read_marked
from nav_language.training.indoor.network import Encoder
from nav_language.training.recipe import Progress, Recipe

_RATE_FROM_SCRATCH, _RATE_GOING_ON = 4e-4, 1e-4
_REHEARSED = 2000
_REPEATS = 8


def fit_indoor(recipe: Recipe, progress: Progress) -> IndoorModel:
    """Begin with the pretrained encoder or, for a user's own utterances, with the shipped reader.

    The user's are then mixed with a sample of ours, so that the reader forgets nothing.
    """
    torch.manual_seed(recipe.seed)
    own = [utterance for path in recipe.marked for utterance in read_marked(path)]
    ours = [each for path in sorted(UTTERANCES.glob('*.txt')) for each in read_marked(path)]
    if recipe.marked:
        encoder, rate = Encoder.saved(shipped_indoor_model().stored), _RATE_GOING_ON
        utterances = own * _REPEATS + ours[:: max(1, len(ours) // max(_REHEARSED, 4 * len(own)))]
    else:
        texts = [piece.text for utterance in ours for piece in utterance]
        texts += [name for group in groups('synonyms') for name in group]
        encoder = Encoder.pretrained({word for text in texts for word in split_words(text)})
        utterances, rate = ours, _RATE_FROM_SCRATCH
    fit(encoder, utterances, epochs=recipe.passes, rate=rate, seed=recipe.seed, progress=progress)
    return IndoorModel.of(ModelFile(recipe.card, encoder.vocabulary, encoder.export()))
