"""Go, stay, ask and stop over several utterances, with no clock and no I/O of its own."""

from nav_language.dialogue.conversation import Conversation, follow

__all__ = ['Conversation', 'follow']
