"""The questions that an audit opens with, and their answers: two sentences at most, with no term of statistics.

An answer has one figure, beside the sample or the range of prices that it is of. The one exception is the returns of
longshots and of favourites, where they clearly differ.
"""
