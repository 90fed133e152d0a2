"""What it costs to stretch the words. From about 1 up, only a later name can vouch for it."""

ON_FOOT = SAME_STREET = 0.3
UNSEEN = AN_UNSAID_TURN = 0.5
SET_BACK = ONLY_A_BEND = 0.8
ALMOST_MET = OFF_THE_ROUTE = ON_A_CURVE = 1.0
NOT_THE_FIRST = 1.2
WRONG_SIDE = PASSED_OVER = 1.3
MISCOUNTED = 1.6
AGAINST_THE_WORDS = 3.0
