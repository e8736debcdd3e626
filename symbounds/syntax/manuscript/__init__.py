"""The LaTeX reader, widened to whole manuscripts. `symbounds.syntax.latex_links` drives the stages.

markup, bars        text to tokens, without what only dresses them
symbols, operators  tokens to terms whose leaves are `pieces`; `reach` and `usage` tell them where to stop
sorts               which pieces are numbers, vectors or neither
naming, stating     pieces to the formula language, or to unknown parts
"""
