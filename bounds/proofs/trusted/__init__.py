"""The part of the prover that a proof depends on. It imports no solver.

To audit it, read the files in this order:

===========  ==================================================================================
argument     what is to be proved
polynomials  the arithmetic
checker      what a certificate is, and why it shows that clauses contradict each other
cells        how a sum over any number of coordinates becomes a few unknowns
facts        what is known in one step, and how a goal is put to the checker
lemmas       what is taken as known about logarithms
unknowns     how a logarithm, power or root becomes an unknown, with facts about it
reading      how a formula becomes clauses
logarithms   where those lemmas are applied
steps        the induction
===========  ==================================================================================
"""
