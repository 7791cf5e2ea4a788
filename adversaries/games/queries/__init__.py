"""Games in which the learner asks a teacher."""
