"""Simple hints for any game of columns, in plain Python.

They serve users' own games, and stand in where the compiled lookahead has no answer.
"""
