"""The LaTeX reader, widened to whole manuscripts. `symbounds.syntax.latex_links` drives the stages.

markup, dressing, bars          text to tokens
reach, cursor, usage            what can be told from the tokens alone
symbols, operands, operators    tokens to terms whose leaves are `pieces`; each extends the reader before it
sorts, evidence, doubts         which pieces are numbers, vectors or neither
surroundings                    what the formulas around a link show of that
naming, stating, readings       pieces to the formula language, or to unknown parts
"""
