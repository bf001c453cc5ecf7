"""A track's name and General MIDI program, from Humdrum's instrument codes."""

from collections.abc import Sequence
from dataclasses import dataclass

from symseg.piece import Track

_CHOIR = 52
_TOP_VOICES = {"vox": "Voice", "soprn": "Soprano", "cant": "Cantus", "mezzo": "Mezzo-soprano"}
_VOICES = _TOP_VOICES | {
    "alto": "Alto", "calto": "Contralto", "ctenor": "Countertenor", "tenor": "Tenor",
    "barit": "Baritone", "bass": "Bass", "male": "Male voice", "feme": "Female voice",
}  # fmt: skip
_DRUMS = {"drum", "bdrum", "sdrum", "tambn"}
_INSTRUMENTS = {code: (name, _CHOIR) for code, name in _VOICES.items()} | {
    "piano": ("Piano", 0), "forte": ("Fortepiano", 0), "cemba": ("Harpsichord", 6),
    "clavi": ("Clavichord", 7), "celes": ("Celesta", 8), "organ": ("Organ", 19),
    "accor": ("Accordion", 21), "guitr": ("Guitar", 24), "liuto": ("Lute", 24),
    "violn": ("Violin", 40), "viola": ("Viola", 41), "cello": ("Cello", 42),
    "cbass": ("Double bass", 43), "arpa": ("Harp", 46), "timpa": ("Timpani", 47),
    "tromp": ("Trumpet", 56), "tromt": ("Trombone", 57), "tuba": ("Tuba", 58),
    "cor": ("Horn", 60), "oboe": ("Oboe", 68), "cangl": ("English horn", 69),
    "fagot": ("Bassoon", 70), "clars": ("Clarinet", 71), "clar": ("Clarinet", 71),
    "picco": ("Piccolo", 72), "flt": ("Flute", 73), "fltds": ("Recorder", 74),
}  # fmt: skip


@dataclass
class Performer:
    """What a spine's interpretations say about who plays it."""

    printed: str = ""
    code: str = ""
    is_singer: bool = False
    is_drummer: bool = False
    is_lead: bool | None = None

    def read(self, token: str) -> None:
        if token.startswith(('*I"', "*I:")):
            self.printed = token[3:].strip("[] ") or self.printed
        elif token in ("*Hstimme", "*Nstimme") and self.is_lead is None:
            self.is_lead = token == "*Hstimme"
        elif token.startswith("*I") and token[2:3].islower():
            self.code = token[2:]
            self.is_drummer = self.code in _DRUMS
        self.is_singer |= token == "*ICvox" or self.code in _VOICES

    def track(self, leads: bool) -> Track:
        """The lead singer's name says so, since the melody is chosen by name."""
        name, program = _INSTRUMENTS.get(self.code, (self.code, _CHOIR * self.is_singer))
        name = self.printed or name
        if leads and name not in _TOP_VOICES.values():
            name = f"{name} (voice)" if name else "Voice"
        elif self.is_singer and self.is_lead is False:
            name = f"{name or 'Voice'} (backing)"
        return Track(name, program)


def lead_singer(performers: Sequence[Performer]) -> Performer | None:
    """The singer of the Hauptstimme, or else the one at the top of the score."""
    singers = [one for one in performers if one.is_singer and one.is_lead is not False]
    return max(singers, key=lambda one: (bool(one.is_lead), one.code in _TOP_VOICES), default=None)
