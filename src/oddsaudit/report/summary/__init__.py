"""The questions that an audit opens with, and their answers: two sentences at most, with no term of statistics."""
