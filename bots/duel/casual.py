from bots.duel.control import Control


class Casual(Control):
    pass
