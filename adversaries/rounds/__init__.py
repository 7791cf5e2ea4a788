"""The engine for games of rounds. A game supplies only its rules."""
