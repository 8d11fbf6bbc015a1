from bots.duel.control import Control


class Scripted(Control):
    pass
