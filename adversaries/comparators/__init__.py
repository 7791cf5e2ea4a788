"""The best loss in hindsight, against which regret is measured."""
